import { execFile } from 'node:child_process'
import { CloudError } from '@/lib/core/cloud-error'
import type { HostSettings } from '../specs/account'
import { prepareUri, virshEnvironment, withFolder } from './endpoint'
import { missingVirsh } from './errors'

export interface Finished {
  ok: boolean
  stdout: string
  stderr: string
}

export interface RunOptions {
  write: boolean
  /** Zero for none. */
  deadlineMs: number
  signal?: AbortSignal
}

/** Runs virsh once. A single argument is a script; several are one command, whose values stay as they are. */
export function runVirsh(settings: HostSettings, args: string[], options: RunOptions): Promise<Finished> {
  return withFolder(async (folder) => {
    const uri = await prepareUri(settings, folder)
    const limits = { timeout: options.deadlineMs, signal: options.signal, maxBuffer: 1 << 28 }
    return new Promise((resolve, reject) => {
      execFile('virsh', ['-q', '-c', uri, ...args], { ...limits, env: virshEnvironment() }, (error, stdout, stderr) => {
        if (!error || typeof error.code === 'number') return resolve({ ok: !error, stdout, stderr })
        if (error.code === 'ENOENT') return reject(missingVirsh())
        const cause = error.killed ? `did not answer within ${options.deadlineMs / 1000} s` : 'was cut off'
        reject(new CloudError(options.write ? 'outcome-unknown' : 'unreachable', `libvirt ${cause}.`))
      })
    })
  })
}
