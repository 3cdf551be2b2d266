import { on } from 'node:events'

/** What the web process sends to the launcher that forked it. */
export const START_SANDBOX = 'start-sandbox'

export interface StartSandboxReply {
  type: typeof START_SANDBOX
  failure?: string
}

/** Answers once the sandbox's accounts are connected and read, or with the reason why they are not. */
export async function askLauncherForSandbox(): Promise<string | undefined> {
  if (process.env.NODEYARD_SANDBOX_LAUNCHER && process.send) {
    const messages = on(process, 'message')
    process.send(START_SANDBOX)
    for await (const [reply] of messages) if (reply?.type === START_SANDBOX) return (reply as StartSandboxReply).failure
  }
  return 'Only a server that "nodeyard serve" started can run the sandbox.'
}
