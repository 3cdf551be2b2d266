import type { Operation } from '@yandex-cloud/nodejs-sdk/operation/operation'
import { CloudError, isCloudError } from '@/lib/core/cloud-error'
import type { DriverContext } from '@/lib/core/driver'
import { type Json, valueAt } from '@/lib/core/json'
import { allByToken } from '@/lib/core/paging'
import { type Lease, renewing } from '@/lib/core/renewing'
import { readOnce } from '@/lib/outbound/share'
import { type AccountSettings, DEFAULT_REGION, readAuthorizedKey } from '../specs/account'
import { RESERVED_METADATA_KEY } from '../specs/instance-template'
import { callError } from './errors'
import { federate } from './federation'
import { signJwt } from './jwt'
import { folderUrl, tokenAudience } from './regions'
import type { Method, RequestOf, ResponseOf, Service } from './services'
import { openTransport } from './transport'

type Paging = 'pageSize' | 'pageToken' | 'filter' | 'orderBy'
type Items<Response> = Response[Exclude<keyof Response, 'nextPageToken'>]

export interface Api {
  context: DriverContext
  folderId: string
  serviceAccountId: string
  consoleUrl: string | undefined
  /** That of its region's prices. */
  currency: string
  read<S extends Service, M extends Method<S>>(
    service: S,
    method: M,
    request: RequestOf<S, M>,
  ): Promise<ResponseOf<S, M>>
  /** Every page of a listing. */
  all<S extends Service, M extends Method<S>>(
    service: S,
    method: M,
    request: Omit<RequestOf<S, M>, Paging> & { filter?: string },
  ): Promise<Items<ResponseOf<S, M>>>
  write<S extends Service, M extends Method<S>>(
    service: S,
    method: M,
    request: RequestOf<S, M>,
    idempotencyKey: string,
  ): Promise<Operation>
  iamToken(): Promise<string>
  close(): void
}

const PAGE_SIZE = 1000
/** A token lasts up to 12 hours, and Yandex advises a new one each hour. */
const TOKEN_RENEWAL_MS = 3_600_000

export function openApi(settings: AccountSettings, context: DriverContext): Api {
  const key = readAuthorizedKey(settings.authorized_key ?? '')
  const transport = openTransport(settings)

  const send = async (
    service: Service,
    method: string,
    request: unknown,
    credential: string,
    headers: Record<string, string>,
  ) => {
    const action = `${service}Service.${method.charAt(0).toUpperCase()}${method.slice(1)}`
    const call = { action, write: 'idempotency-key' in headers }
    await context.beforeCall(call)
    return transport.send(service, method, request, headers).catch((error: unknown) => {
      // The engine scrubs only the secrets of a spec, and user-data is copied from the live group instead.
      const userData = valueAt(request as Json, `nodeTemplate.metadata.${RESERVED_METADATA_KEY}`)
      throw callError(error, call, [credential, key?.private_key ?? '', String(userData ?? '')])
    })
  }

  async function exchangeKey(): Promise<Lease<string>> {
    if (!key)
      throw new CloudError('denied', 'The authorized key cannot be read. Enter it again.', { path: 'authorized_key' })
    const jwt = await signJwt(key, tokenAudience(settings))
    const reply = (await send('IamToken', 'create', { jwt }, jwt, {}).catch((error: unknown) => {
      if (!isCloudError(error, 'not-found', 'invalid', 'denied')) throw error
      const advice = `Check that the key still exists, and that it is from the region ${settings.region ?? DEFAULT_REGION}.`
      throw new CloudError('denied', `${error.message.replace(/\.?$/, '.')} ${advice}`, error.detail)
    })) as ResponseOf<'IamToken', 'create'>
    return { credential: reply.iamToken, lifetimeMs: (reply.expiresAt?.getTime() ?? Infinity) - Date.now() }
  }

  const tokens = renewing(async () => {
    const { credential, lifetimeMs } = await (settings.identity === 'server' ? federate(settings) : exchangeKey())
    return { credential, lifetimeMs: Math.min(lifetimeMs, TOKEN_RENEWAL_MS) }
  })

  const call = <T>(service: Service, method: string, request: unknown, headers = {}): Promise<T> =>
    tokens.use(
      (token) => send(service, method, request, token, { ...headers, authorization: `Bearer ${token}` }) as Promise<T>,
      ({ detail }) => detail.code === 'UNAUTHENTICATED',
    )

  const read = <T>(service: Service, method: string, request: unknown): Promise<T> =>
    readOnce({ context }, [service, method, request], () => call<T>(service, method, request))

  return {
    context,
    folderId: settings.folder_id,
    serviceAccountId: key?.service_account_id ?? settings.service_account_id ?? '',
    consoleUrl: folderUrl(settings),
    currency: settings.region === 'kz1' ? 'KZT' : 'RUB',
    read,
    write: (service, method, request, idempotencyKey) =>
      call(service, method, request, { 'idempotency-key': idempotencyKey }),
    all: (service, method, request) =>
      allByToken(async (pageToken = '') => {
        const paged = { filter: '', orderBy: '', ...request, pageSize: PAGE_SIZE, pageToken }
        const { nextPageToken, ...list } = await read<{ nextPageToken: string }>(service, method, paged)
        return { rows: Object.values(list).flat(), next: nextPageToken }
      }) as never,
    iamToken: tokens.current,
    close: transport.close,
  }
}

/** A listing's filter for this name, or none where the filter's syntax cannot hold it. */
export function nameFilter(name: string): string {
  return /^[a-z][-a-z0-9]{1,61}[a-z0-9]$/.test(name) ? `name="${name}"` : ''
}
