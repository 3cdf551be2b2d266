import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'

export const ROOT = path.resolve(import.meta.dirname, '..')

export const makeScratchFolder = () => mkdtempSync(path.join(tmpdir(), 'nodeyard-test-'))

export const removeFolder = (folder: string) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })

/** A database has a thousand files, which Node's own `cp` takes five times as long over. */
export const copyFolder = (from: string, to: string) => void execFileSync('cp', ['-R', `${from}/.`, to])
