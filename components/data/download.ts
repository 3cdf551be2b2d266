import { get } from './get-json'

export function saveFile(content: Blob, fileName: string): void {
  const href = URL.createObjectURL(content)
  Object.assign(document.createElement('a'), { href, download: fileName }).click()
  URL.revokeObjectURL(href)
}

/** Unlike a plain link, this fails with the server's reason and saves no error as a file. */
export async function download(url: string, fileName: string): Promise<void> {
  saveFile(await (await get(url)).blob(), fileName)
}
