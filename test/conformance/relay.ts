import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer, text } from 'node:stream/consumers'
import { LOOPBACK, stopListening } from '@/sandbox/kit/http'

export interface Exchange {
  /** The action, or else the path. */
  call: string
  status: number
  body: string
}

type Rewrite = (exchange: Exchange) => Partial<Exchange> | undefined

const callOf = (url: string, headers: IncomingHttpHeaders): string =>
  String(headers['x-tc-action'] ?? headers['x-acs-action'] ?? url.split('?')[0])

/** Stands between a driver and an emulator that speaks HTTP, as a company's proxy does, and can spoil its replies. */
export async function startRelay(target: string) {
  let rewrite: Rewrite | undefined
  async function pass(incoming: IncomingMessage, response: ServerResponse) {
    const { method, headers, url = '' } = incoming
    const sent = await buffer(incoming)
    const onward = request(`${target}${url}`, { method, headers }).on('error', () => response.destroy())
    const [reply] = await once(onward.end(sent), 'response')
    const exchange = { call: callOf(url, headers), status: reply.statusCode ?? 500, body: await text(reply) }
    const { status, body } = { ...exchange, ...rewrite?.(exchange) }
    response.writeHead(status, { 'content-type': body.startsWith('<') ? 'text/html' : 'application/json' }).end(body)
  }
  // Either side may hang up half-way, as a driver does when another of its calls has failed.
  const server = createServer((incoming, response) => pass(incoming, response).catch(() => response.destroy()))
  server.keepAliveTimeout = 120_000
  await once(server.listen(0, LOOPBACK), 'listening')
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    /** Replies are rewritten for as long as `work` takes. */
    async during<Result>(given: Rewrite, work: () => Promise<Result>): Promise<Result> {
      rewrite = given
      try {
        return await work()
      } finally {
        rewrite = undefined
      }
    },
    close: () => stopListening(server),
  }
}
