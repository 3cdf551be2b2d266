import { IMPORT_LIMITS, isImportable, isSkippedFolder } from '@/lib/core/import-files'
import { count } from '@/lib/core/words'
import type { ImportFile } from './import-state'

type Picked = { path: string; file: File }

/** Of a folder, only what may hold resources is read, as on the command line. */
export async function readPicked(picked: Picked[]): Promise<ImportFile[]> {
  const wanted = picked.filter(({ path, file }) => {
    const [top, ...inner] = path.split('/')
    return top === path || (isImportable(file.name) && !inner.slice(0, -1).some(isSkippedFolder))
  })
  const megabytes = IMPORT_LIMITS.totalSize / 1024 / 1024
  if (wanted.length === 0) throw new Error('There are no Terraform, YAML, JSON, shell or Markdown files in it.')
  if (wanted.length > IMPORT_LIMITS.files)
    throw new Error(`An import can hold ${count(IMPORT_LIMITS.files, 'file')} at most.`)
  if (wanted.reduce((size, { file }) => size + file.size, 0) > IMPORT_LIMITS.totalSize) {
    throw new Error(`The files come to more than ${megabytes} MB.`)
  }
  return Promise.all(
    wanted.map(async ({ path, file }) => ({ path, text: await file.text(), incidental: path.includes('/') })),
  )
}

export const chosenIn = (files: FileList | null): Picked[] =>
  [...(files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }))

/** Must be called during the drop, after which the browser withdraws its items. */
export async function droppedIn({ items }: DataTransfer): Promise<Picked[]> {
  const dropped = [...items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }))
  const found = dropped.map(({ entry, file }) =>
    entry?.isDirectory ? filesUnder(entry) : file ? [{ path: file.name, file }] : [],
  )
  return (await Promise.all(found)).flat()
}

async function filesUnder(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))
    return [{ path: entry.fullPath.slice(1), file }]
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  const found: Picked[] = []
  // A folder is listed in batches, until one is empty.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))
    if (batch.length === 0) return found
    const wanted = batch.filter(({ name, isFile }) => (isFile ? isImportable(name) : !isSkippedFolder(name)))
    found.push(...(await Promise.all(wanted.map(filesUnder))).flat())
  }
}
