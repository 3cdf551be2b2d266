import { stringify } from 'node:querystring'
import { text } from 'node:stream/consumers'
import { type $OpenApiUtil, OpenApiUtil } from '@alicloud/openapi-core'
import { Request } from '@darabonba/typescript'
import { sendRequest } from '@/lib/outbound/request'

export interface AccessKey {
  id: string
  secret: string
  /** Of a temporary key. */
  token?: string
}

export type Params = { action: string; version: string; method: string; pathname?: string; bodyType?: string }
export type Payload = Pick<$OpenApiUtil.OpenApiRequest, 'query' | 'body'> & { headers?: Record<string, string> }

const ALGORITHM = 'ACS3-HMAC-SHA256'
const DEADLINE_MS = 60_000

/**
 * Takes the place of the SDK's `callApi`, which can use neither a proxy nor an agent. The SDK still builds and signs
 * the request. A refusal is thrown with the fields of the SDK's own errors. Without a key, the call is anonymous.
 */
export async function sendCall(
  origin: URL,
  key: AccessKey | undefined,
  { action, version, method, pathname = '/', bodyType }: Params,
  payload: Payload,
): Promise<{ body: unknown; statusCode: number }> {
  const isForm = payload.body instanceof URLSearchParams
  const body = isForm ? String(payload.body) : payload.body && JSON.stringify(payload.body)
  const bodyHash = OpenApiUtil.hash(Buffer.from(body ?? ''), ALGORITHM).toString('hex')
  const query = payload.query ?? {}
  const headers: Record<string, string> = {
    host: origin.host,
    accept: 'application/json',
    'x-acs-action': action,
    'x-acs-version': version,
    'x-acs-date': OpenApiUtil.getTimestamp(),
    'x-acs-signature-nonce': OpenApiUtil.getNonce(),
    'x-acs-content-sha256': bodyHash,
    ...(body && { 'content-type': isForm ? 'application/x-www-form-urlencoded' : 'application/json; charset=utf-8' }),
    ...(key?.token && { 'x-acs-accesskey-id': key.id, 'x-acs-security-token': key.token }),
    ...payload.headers,
  }
  if (key) {
    const signed = Object.assign(new Request(), { method, pathname, query, headers })
    headers.authorization = OpenApiUtil.getAuthorization(signed, ALGORITHM, bodyHash, key.id, key.secret)
  }

  const url = Object.assign(new URL(origin), { pathname, search: stringify(query) })
  const response = await sendRequest(url, { method, headers, body, deadlineMs: DEADLINE_MS })
  const { statusCode = 0 } = response
  const reply = await text(response)
  if (statusCode < 300) return { body: bodyType === 'none' ? reply : JSON.parse(reply), statusCode }
  const data: Record<string, string | undefined> = JSON.parse(reply)
  throw Object.assign(new Error(`HTTP ${statusCode}`), {
    // A redirect is no refusal of Alibaba's.
    statusCode: statusCode < 400 ? undefined : statusCode,
    code: data.Code ?? data.code,
    requestId: data.RequestId ?? data.requestId,
    retryAfter: OpenApiUtil.getThrottlingTimeLeft(response.headers as Record<string, string>),
    data,
  })
}
