import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import path from 'node:path'
import type { Command } from 'commander'
import { describeBytes, listWords } from '@/lib/core/words'
import type { AccountView } from '@/lib/services/accounts/views'
import type { ImageLibraryView } from '@/lib/services/images/views'
import { get, getAll, send, Upload } from '../client/api'
import { plain, printJson, printTable } from '../client/output'
import { filled } from '../client/pick'
import { withProgress } from '../client/progress'

interface Flags {
  account: string
  store: string
  name?: string
  yes?: boolean
  json?: boolean
}

const CHUNK_BYTES = 1024 * 1024

async function imagesPath({ account }: Flags): Promise<string> {
  const [found] = (await getAll<AccountView>('/accounts', { account })).items
  if (!found) throw new Error(`There is no account named ${account}.`)
  return `/accounts/${found.id}/images`
}

async function list(flags: Flags): Promise<void> {
  const library = await get<ImageLibraryView>(await imagesPath(flags))
  if (flags.json) return printJson(library)
  printTable(library.images, {
    NAME: ({ name }) => name,
    STORE: ({ store }) => store,
    FORMAT: ({ format, unfinished }) => (unfinished ? 'unfinished' : format),
    SIZE: ({ sizeBytes }) => describeBytes(sizeBytes),
    'USED BY': ({ usedBy }) => listWords(usedBy, 'and', 4),
  })
}

async function upload(file: string, flags: Flags): Promise<void> {
  const { store, name = path.basename(file) } = flags
  const [found, target] = [await stat(file), await imagesPath(flags)]
  if (!found.isFile()) throw new Error(`${file} is not a file.`)
  const content = withProgress(createReadStream(file, { highWaterMark: CHUNK_BYTES }), found.size)
  ;(await send('PUT', target, { store, name }, new Upload(content, found.size))).resume()
  console.log(plain(`Uploaded ${name} to ${store}.`))
}

async function remove(name: string, flags: Flags): Promise<void> {
  if (!flags.yes) throw new Error(`This deletes ${name} for good. Add --yes to go ahead.`)
  ;(await send('DELETE', await imagesPath(flags), { store: flags.store, name })).resume()
  console.log(plain(`Deleted ${name} from ${flags.store}.`))
}

export function addImageCommands(program: Command): void {
  const images = program.command('images').description('list, upload and delete the base images of an account')
  const command = (name: string, description: string): Command =>
    images
      .command(name)
      .description(description)
      .requiredOption('--account <name>', 'the account that keeps them', filled)
  const inStore = (name: string, description: string): Command =>
    command(name, description).option('--store <name>', 'where it is kept, such as a storage pool', filled, 'default')

  command('list', 'list base images').option('--json', 'print JSON').action(list)
  inStore('upload', 'upload a base image')
    .argument('<file>', 'a disk image')
    .option('--name <name>', "what to call it; the file's name when left out")
    .action(upload)
  inStore('delete', 'delete a base image that nothing uses')
    .argument('<name>')
    .option('--yes', 'confirm')
    .action(remove)
}
