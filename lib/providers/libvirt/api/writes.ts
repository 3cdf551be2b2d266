import type { HostSettings } from '../specs/account'
import { scriptOfCommand } from './batch'
import { virshError } from './errors'
import { noAnswer, type RunOptions, runVirsh } from './process'
import type { ScriptRunner } from './session'

export interface Writer {
  settings: HostSettings
  inSession: ScriptRunner
}

/** Sends one command, and waits for its answer, as a script of several would carry on after a failure. */
export async function sendWrite({ settings, inSession }: Writer, args: string[], options: RunOptions): Promise<void> {
  const script = scriptOfCommand(args)
  if (options.input || !script.isTypable) {
    const { ok, stderr } = await runVirsh(settings, args, options)
    if (!ok) throw virshError(stderr, true)
    return
  }
  const { stderr } = await inSession(script, options)
  const [said = '', afterEnd] = stderr.split(`error: ${script.endMarker}`)
  if (said.includes('error:')) throw virshError(said, true)
  if (afterEnd === undefined) throw noAnswer(options, 0)
}
