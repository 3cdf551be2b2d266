import { mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'

/** macOS allows a socket's path 103 bytes, and a longer one is silently cut. This leaves room for a file name. */
const MAX_FOLDER_BYTES = 80

export interface ShortPath {
  path: string
  release(): void
}

/** A name for the folder by which sockets in it can be reached: its own, or a link from a private temporary folder. */
export function shortPathTo(folder: string): ShortPath {
  if (Buffer.byteLength(folder) <= MAX_FOLDER_BYTES) return { path: folder, release() {} }
  const holder = mkdtempSync(path.join(tmpdir(), 'nodeyard-'))
  const link = path.join(holder, 'd')
  symlinkSync(folder, link)
  return { path: link, release: () => rmSync(holder, { recursive: true, force: true }) }
}
