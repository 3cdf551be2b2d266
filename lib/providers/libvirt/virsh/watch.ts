import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'
import type { HostSettings } from '../specs/account'
import { prepareUri, virshEnvironment, withFolder } from './endpoint'

const FIRST_RETRY_MS = 500
const LAST_RETRY_MS = 60_000
const TELLING_EVENT = /^event '(lifecycle|agent-lifecycle|device-added|device-removed|metadata-change)'/

/** Ends virsh when our end of its input closes, so that it goes even when this process is killed outright. */
const TIED_TO_INPUT = 'exec 3<&0; (read _ <&3; kill $$) >/dev/null 2>&1 & exec virsh "$@"'

/** Calls `cue` on each change to a domain, and when the host comes or goes, until the signal aborts. */
export async function watchEvents(settings: HostSettings, cue: () => void, signal: AbortSignal): Promise<void> {
  let retryMs = FIRST_RETRY_MS
  while (!signal.aborted) {
    const connected = await listen(settings, cue, signal).catch(() => false)
    if (connected && !signal.aborted) cue()
    retryMs = connected ? FIRST_RETRY_MS : Math.min(retryMs * 2, LAST_RETRY_MS)
    await delay(retryMs, undefined, { signal, ref: false }).catch(() => undefined)
  }
}

async function listen(settings: HostSettings, cue: () => void, signal: AbortSignal): Promise<boolean> {
  // The keys leave the disk as soon as virsh has connected or given up.
  const { connected, ended } = await withFolder(async (folder) => {
    const args = ['-q', '-c', await prepareUri(settings, folder), 'uri; event --all --loop']
    const child = spawn('sh', ['-c', TIED_TO_INPUT, 'virsh', ...args], {
      env: virshEnvironment(),
      stdio: ['pipe', 'pipe', 'ignore'],
      signal,
    })
    const ended = once(child, 'close').catch(() => undefined)
    const lines = createInterface({ input: child.stdout })
    lines.on('line', (line) => TELLING_EVENT.test(line) && cue())
    return { ended, connected: await Promise.race([once(lines, 'line').then(() => true), ended.then(() => false)]) }
  })
  if (connected) cue()
  await ended
  return connected
}
