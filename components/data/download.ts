import { get } from './get-json'

/** Unlike a plain link, this fails with the server's reason and saves no error as a file. */
export async function download(url: string, fileName: string): Promise<void> {
  const href = URL.createObjectURL(await (await get(url)).blob())
  Object.assign(document.createElement('a'), { href, download: fileName }).click()
  URL.revokeObjectURL(href)
}
