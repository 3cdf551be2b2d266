import type { Socket } from 'node:net'
import { channelOf, HEADER_BYTES, simpleQuery, splitMessages, typeOf } from './wire'

/** Runs protocol messages on the one backend, and answers with all that it replied. */
export type Execute = (request: Buffer) => Buffer

export interface SharedSession {
  /** Queues a whole request: a simple query, or the messages up to a Sync. */
  submit(client: Socket, request: Buffer): void
  listen(client: Socket, channel: string): void
  unlisten(client: Socket): void
  leave(client: Socket): void
}

/** Lends the backend to one client at a time, for a request or until its transaction ends, as a pooler does. */
export function shareSession(execute: Execute, idleTransactionMs: number): SharedSession {
  const channels = new Map<Socket, Set<string>>()
  const waiting: { client: Socket; request: Buffer }[] = []
  let owner: Socket | undefined
  let idleTimer: NodeJS.Timeout | undefined
  let scheduled = false

  function notify(notification: Buffer): void {
    const channel = channelOf(notification)
    for (const [client, names] of channels) if (names.has(channel)) client.write(notification)
  }

  function run(client: Socket, request: Buffer): void {
    const reply: Buffer[] = []
    let ready: Buffer | undefined
    for (const message of splitMessages(execute(request))) {
      const type = typeOf(message)
      if (type === 'A') notify(message)
      // After an error the backend reports ready twice, and a client expects it once, at the end.
      else if (type === 'Z') ready = message
      else reply.push(message)
    }
    if (ready) reply.push(ready)
    clearTimeout(idleTimer)
    owner = ready?.toString('latin1', HEADER_BYTES) === 'I' ? undefined : client
    if (owner) idleTimer = setTimeout(() => client.destroy(), idleTransactionMs)
    if (client.writable) client.write(Buffer.concat(reply))
  }

  function schedule(): void {
    if (scheduled) return
    scheduled = true
    setImmediate(() => {
      scheduled = false
      const index = waiting.findIndex(({ client }) => client === (owner ?? client))
      const [next] = index < 0 ? [] : waiting.splice(index, 1)
      if (!next) return
      if (!next.client.destroyed) run(next.client, next.request)
      schedule()
    })
  }

  return {
    submit(client, request) {
      waiting.push({ client, request })
      schedule()
    },
    listen: (client, channel) => void channels.set(client, new Set(channels.get(client)).add(channel)),
    unlisten: (client) => void channels.delete(client),
    leave(client) {
      channels.delete(client)
      if (owner === client) run(client, simpleQuery('rollback'))
      schedule()
    },
  }
}
