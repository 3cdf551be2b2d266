import { hash } from 'node:crypto'
import { STATUS_CODES } from 'node:http'
import { NAME_PATH } from '@/lib/core/problem'
import { ERROR_STATUS, type Refusal } from '@/lib/services/errors'

export function reply(request: Request, result: unknown): Response {
  if (result instanceof Response) {
    result.headers.set('cache-control', 'no-store')
    return result
  }
  if (result === undefined) return new Response(null, { status: 204 })
  const body = JSON.stringify(result)
  const etag = `"${hash('sha1', body, 'base64url')}"`
  const headers = { 'content-type': 'application/json', 'cache-control': 'private, no-cache', etag }
  const isUnchanged = request.method === 'GET' && request.headers.get('if-none-match')?.includes(etag)
  return isUnchanged ? new Response(null, { status: 304, headers }) : new Response(body, { headers })
}

/** An RFC 9457 problem document. */
export function problemReply(
  { code, message, problems, extra }: Refusal,
  status: number = ERROR_STATUS[code],
  more = {},
): Response {
  const document = {
    ...extra,
    type: `urn:nodeyard:problem:${code}`,
    title: STATUS_CODES[status],
    status,
    detail: message.replace(NAME_PATH, 'name'),
    code,
    problems: problems.map((problem) => ({ ...problem, path: problem.path === NAME_PATH ? 'name' : problem.path })),
  }
  const challenge = status === 401 ? { 'www-authenticate': 'Bearer' } : undefined
  const headers = { 'content-type': 'application/problem+json', 'cache-control': 'no-store', ...challenge, ...more }
  return new Response(JSON.stringify(document), { status, headers })
}
