import { writeFile } from 'node:fs/promises'
import { text } from 'node:stream/consumers'
import { type Command, Option } from 'commander'
import { EXPORT_FORMATS, type ExportFormat, FORMAT_LABELS } from '@/lib/core/formats'
import { count } from '@/lib/core/words'
import type { ExportView } from '@/lib/services/exports/views'
import { get, send } from '../client/api'
import { plain, printJson } from '../client/output'
import { type PickFlags, pickResource, withPickFlags } from '../client/pick'

interface Flags extends PickFlags {
  format: ExportFormat | 'ansible'
  output?: string
  json?: boolean
}

export function addExportCommand(program: Command): void {
  withPickFlags(program.command('export'))
    .description(
      'write resources as YAML, Terraform, Crossplane, KubeVela or yc commands, without secrets, or nodes for Ansible',
    )
    .argument('[name...]', 'names or ids; without any, all of the account or cluster')
    .addOption(new Option('--format <format>', 'what to write').choices([...EXPORT_FORMATS, 'ansible']).default('yaml'))
    .option('-o, --output <file>', 'a new file to write, in place of standard output')
    .option('--json', 'print { text, fileName, resources, notes } as JSON')
    .action(exportResources)
}

async function exportResources(names: string[], flags: Flags): Promise<void> {
  const { format, account, output } = flags
  const picked = await Promise.all(names.map((name) => pickResource(name, flags)))
  const cluster =
    names.length === 0 && flags.cluster ? await pickResource(flags.cluster, { account }, 'cluster') : undefined
  if (format === 'ansible') return exportInventory(cluster ? [cluster] : picked, flags)
  const ids = picked.map(({ id }) => id).join(',')
  const exported = await get<ExportView>('/exports', { format, account, cluster: cluster?.id, ids })
  if (exported.resources === 0) throw new Error(`There is nothing here to export as ${FORMAT_LABELS[format]}.`)

  if (output) await writeNew(output, exported.text, count(exported.resources, 'resource'))
  if (flags.json) printJson(exported)
  else if (!output) process.stdout.write(exported.text)
  if (exported.notes.length > 0 && !flags.json) {
    console.error(`${count(exported.notes.length, 'comment')} in the export will tell you what was left out.`)
  }
}

async function exportInventory(resources: { id: string }[], { account, output, json }: Flags): Promise<void> {
  if (resources.length > 1) throw new Error('An inventory covers one pool or cluster, one account, or everything.')
  const inventory = await text(await send('GET', '/ansible-inventory', { account, resource: resources[0]?.id }))
  if (output) await writeNew(output, inventory, 'the inventory')
  if (json) printJson({ text: inventory, fileName: 'inventory.yaml' })
  else if (!output) process.stdout.write(inventory)
}

async function writeNew(file: string, content: string, what: string): Promise<void> {
  await writeFile(file, content, { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EEXIST' ? new Error(`${file} exists already, and is left as it is.`) : error
  })
  console.error(plain(`Wrote ${what} to ${file}.`))
}
