import { readdir, readFile, stat } from 'node:fs/promises'
import { join, sep } from 'node:path'
import { text } from 'node:stream/consumers'
import type { Command } from 'commander'
import { isImportable, isSkippedFolder } from '@/lib/core/import-files'
import { ACCOUNT_PATH, NAME_PATH } from '@/lib/core/problem'
import { count } from '@/lib/core/words'
import type { FieldAnswer } from '@/lib/formats/answers'
import { type FileProblem, fileProblem } from '@/lib/formats/draft'
import { LIMITS, megabytes } from '@/lib/formats/limits'
import type { FilesReading } from '@/lib/formats/read'
import { ReadError, type SourceFile } from '@/lib/formats/source'
import { plain } from './client/output'

export interface FileFlags {
  varFile?: string[]
  var?: string[]
  set?: string[]
  only?: string[]
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value]

export function withFileFlags(command: Command): Command {
  return command
    .option('--var-file <file>', 'Terraform variables, as HCL or JSON (repeatable)', collect)
    .option('--var <name=value>', 'a Terraform or shell variable, or what the files refer to (repeatable)', collect)
    .option(
      '--set <[resource:]path=value>',
      'set a field, or with no value leave an argument out (repeatable)',
      collect,
    )
    .option('--only <name>', 'just this resource, by name or Terraform address (repeatable)', collect)
}

/** Reads files, folders and `-` (standard input). A path that cannot be read is a problem like any other. */
export async function readPaths(paths: string[], flags: FileFlags = {}): Promise<FilesReading> {
  const { readResources } = await import('@/lib/formats/read')
  try {
    const variables = Object.fromEntries((flags.var ?? []).map((pair) => splitPair(pair, '--var')))
    const [varFiles, overrides] = [await gather(flags.varFile ?? []), flags.set?.map(answerOf)]
    const options = { varFiles, variables, environment: terraformEnvironment(), overrides, only: flags.only }
    return await readResources(await gather(paths), options)
  } catch (error) {
    if (!(error instanceof ReadError)) throw error
    return { resources: [], problems: [{ ...fileProblem('error', error.message, error.at), line: null }], answered: [] }
  }
}

function terraformEnvironment(): Record<string, string> {
  const own = Object.entries(process.env).filter(([name]) => name.startsWith('TF_VAR_'))
  return Object.fromEntries(own.map(([name, value = '']) => [name.slice('TF_VAR_'.length), value]))
}

function answerOf(setting: string): FieldAnswer {
  const [target, value] = splitPair(setting, '--set')
  const colon = target.lastIndexOf(':')
  const path = target.slice(colon + 1)
  return {
    resource: colon < 0 ? undefined : target.slice(0, colon),
    path: path === 'name' ? NAME_PATH : path,
    value: value || null,
  }
}

function splitPair(pair: string, flag: string): [string, string] {
  const equals = pair.indexOf('=')
  if (equals < 1) throw new ReadError('Write it as NAME=VALUE.', { file: flag, line: 1 })
  return [pair.slice(0, equals), pair.slice(equals + 1)]
}

async function gather(paths: string[]): Promise<SourceFile[]> {
  const files: SourceFile[] = []
  let bytes = 0

  async function add(path: string, named: boolean): Promise<void> {
    const refuse = (message: string): never => {
      throw new ReadError(message, { file: path, line: 1 })
    }
    const unreadable = ({ code }: NodeJS.ErrnoException): never =>
      refuse(code === 'ENOENT' ? 'There is no such file or folder.' : `Cannot be read (${code}).`)
    const entry = await stat(path).catch(unreadable)
    if (entry.isDirectory()) {
      const children = await readdir(path, { withFileTypes: true }).catch(unreadable)
      for (const child of children.sort((a, b) => (a.name < b.name ? -1 : 1))) {
        const isWanted = child.isDirectory() ? !isSkippedFolder(child.name) : isImportable(child.name)
        if (isWanted) await add(join(path, child.name), false)
      }
      return
    }
    bytes += entry.size
    if (bytes > LIMITS.totalSize) refuse(`The files come to more than ${megabytes(LIMITS.totalSize)}.`)
    if (files.length === LIMITS.files) refuse(`There are more than ${count(LIMITS.files, 'file')}.`)
    const content = await readFile(path, 'utf8').catch(unreadable)
    files.push({ path: path.replaceAll(sep, '/'), text: content, incidental: !named })
  }

  for (const path of new Set(paths)) {
    if (path === '-') files.push({ path: 'stdin', text: await text(process.stdin) })
    else await add(path, true)
  }
  return files
}

const quoted = (word: string): string => (/^[\w.:/=|-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)

/** The flag that answers a question. */
function flagFor({ path, variable, unsupported, options }: FileProblem): string {
  const value = options?.slice(0, 10).join('|') || 'VALUE'
  if (variable) return `--var ${quoted(`${variable}=${value}`)}`
  if (path === ACCOUNT_PATH) return `--account ${value}`
  return path && `--set ${quoted(`${path === NAME_PATH ? 'name' : path}=${unsupported ? '' : value}`)}`
}

/** `pool.yaml:7: error: batch: nodeConfig.diskSizeGb: Must be at least 10.` */
function formatProblem(problem: FileProblem): string {
  const { file, line, severity, resource, message, options } = problem
  const place = file && (line === null ? file : `${file}:${line}`)
  const hint = severity === 'question' ? flagFor(problem) : options?.slice(0, 10).join(', ')
  const path = problem.path.replace(/^\$/, '')
  return plain([place, severity, resource, path, hint ? `${message} (${hint})` : message].filter(Boolean).join(': '))
}

/** A question that several resources share is asked once, where it first comes up. */
export function withoutRepeats(problems: FileProblem[]): FileProblem[] {
  const asked = new Set<string>()
  return problems.filter(({ id }) => id === undefined || (!asked.has(id) && asked.add(id)))
}

export const formatProblems = (problems: FileProblem[]): string[] => withoutRepeats(problems).map(formatProblem)
