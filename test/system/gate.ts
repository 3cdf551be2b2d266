import { EventEmitter, once } from 'node:events'
import { type HttpRequest, listen, stopListening } from '@/sandbox/kit/http'

export type Moment = 'request' | 'reply'

/** Stands in front of a sandbox's GKE emulator, and can hold a call on its way there or back. */
export async function startGate(sandboxUrl: string) {
  const events = new EventEmitter()
  let trap: { moment: Moment; matches(request: HttpRequest): boolean } | undefined

  async function pass(moment: Moment, request: HttpRequest) {
    if (trap?.moment !== moment || !trap.matches(request)) return
    trap = undefined
    await new Promise((release) => events.emit('held', release))
  }

  const { server, port } = await listen(async (request) => {
    const { method, url, headers, body } = request
    await pass('request', request)
    const response = await fetch(`${sandboxUrl}${url.pathname}${url.search}`, {
      method,
      headers: Object.entries(headers).filter(([name]) => ['authorization', 'content-type'].includes(name)) as never,
      body: body.length > 0 ? body : undefined,
    })
    const json = JSON.parse((await response.text()).replaceAll(sandboxUrl, `http://127.0.0.1:${port}`))
    await pass('reply', request)
    return { status: response.status, json }
  }, 0)

  return {
    url: `http://127.0.0.1:${port}`,
    /** Resolves, once the next such call is held, with the function that lets it go on. */
    async hold(moment: Moment, method: string, path: RegExp): Promise<() => void> {
      trap = { moment, matches: (request) => request.method === method && path.test(request.url.pathname) }
      return (await once(events, 'held'))[0]
    },
    stop: () => stopListening(server),
  }
}
