import { listen, stopListening } from '@/sandbox/kit/http'

/** A webhook's far end on loopback. It answers with `statuses` in turn, and with 200 after them. */
export async function startReceiver() {
  const received: { headers: Record<string, string>; body: string; status: number }[] = []
  const statuses: number[] = []
  const { server, port } = await listen(({ headers, body }) => {
    const status = statuses.shift() ?? 200
    received.push({ headers: headers as Record<string, string>, body: body.toString(), status })
    return { status, json: null }
  }, 0)
  return { url: `http://127.0.0.1:${port}/a-secret-path`, received, statuses, stop: () => stopListening(server) }
}
