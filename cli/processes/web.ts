import { once } from 'node:events'
import { connect } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'
import { runAsChild, type Service } from './child'
import { traceRequests } from './trace-requests'

const RETRY_MS = 20

/** Next.js says when it listens only in its banner. */
async function waitUntilListening(): Promise<void> {
  for (;;) {
    const socket = connect(Number(process.env.PORT), process.env.HOSTNAME)
    try {
      await once(socket, 'connect')
      return void socket.destroy()
    } catch {
      await delay(RETRY_MS)
    }
  }
}

async function start(): Promise<Service> {
  const requests = traceRequests()
  await import(new URL('../web/server.js', import.meta.url).href)
  await waitUntilListening()
  return { stop: requests.finished }
}

runAsChild(start, { handlesErrors: true })
