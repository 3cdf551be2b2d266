import AckModule from '@alicloud/cs20151215'
import { $OpenApiUtil, OpenApiUtil } from '@alicloud/openapi-core'
import { RuntimeOptions } from '@darabonba/typescript'
import type * as z from 'zod'
import { CloudError } from '@/lib/core/cloud-error'
import type { CloudCall, DriverContext } from '@/lib/core/driver'
import type { JsonObject } from '@/lib/core/json'
import { readOnce } from '@/lib/outbound/share'
import type { AccountSettings } from '../specs/account'
import { REGION_PATTERN } from '../specs/rules'
import { isTokenRefused, openCredentials } from './credentials'
import { translateError, unexpectedReply } from './errors'
import { type Params, type Payload, sendCall } from './transport'

/** One bundler gives the class, and another the CommonJS module around it. */
const classOf = <Class>(imported: Class): Class => (imported as { default?: Class }).default ?? imported
const AckClient = classOf(AckModule)

const VERSIONS = { cs: '2015-12-15', vpc: '2016-04-28', ecs: '2014-05-26', kms: '2016-01-20' }

type Rpc = <Reply>(region: string, action: string, query: JsonObject, reply: z.ZodType<Reply>) => Promise<Reply>

/** Every call names the schema of its reply, and fails when the reply does not match it. */
export interface Api {
  context: DriverContext
  homeRegion: string
  /** False behind another endpoint, where links to Alibaba's console would lead nowhere. */
  isPublicCloud: boolean

  ack<Reply>(
    region: string,
    action: string,
    reply: z.ZodType<Reply>,
    send: (client: AckModule) => Promise<{ body?: unknown }>,
  ): Promise<Reply>
  /** Their typed packages weigh 55 MB, so the few VPC, ECS and KMS actions go through the SDK's generic call. */
  vpc: Rpc
  ecs: Rpc
  kms: Rpc
  /** For what never changes, such as a cluster's region. A failure is not cached. */
  cached<Value>(key: string, load: () => Promise<Value>): Promise<Value>
}

/** Reads from ACK without the SDK's models, which drop the fields that they do not know and every `null`. */
export function getJson(client: AckModule, action: string, pathname: string, query: JsonObject = {}): Promise<object> {
  const params = new $OpenApiUtil.Params({ action, version: VERSIONS.cs, pathname, method: 'GET' })
  const request = new $OpenApiUtil.OpenApiRequest({ query: OpenApiUtil.query(query) })
  return client.callApi(params, request, new RuntimeOptions({}))
}

const callOf = (action: string, isDryRun = false): CloudCall => ({
  action,
  write: !isDryRun && !/^(Describe|List|Check|Decrypt)/.test(action),
})

function parseReply<Reply>(call: CloudCall, reply: z.ZodType<Reply>, { body }: { body?: unknown }): Reply {
  const parsed = reply.safeParse(body)
  if (!parsed.success) throw unexpectedReply(parsed.error, call)
  return parsed.data
}

export function openApi(settings: AccountSettings, context: DriverContext): Api {
  const cache = new Map<string, Promise<unknown>>()

  const credentials = openCredentials(settings)

  function originOf(product: string, region: string): URL {
    // The region becomes part of the host name.
    if (!REGION_PATTERN.test(region))
      throw new CloudError('invalid', `${region} is not a region.`, { path: 'region_id' })
    return new URL(settings.endpoint ?? `https://${product}.${region}.aliyuncs.com`)
  }

  function send(call: CloudCall, origin: URL, params: Params, payload: Payload): ReturnType<typeof sendCall> {
    const sendAlone = (): ReturnType<typeof sendCall> =>
      credentials.use(async (key) => {
        await context.beforeCall(call)
        return sendCall(origin, key, params, payload).catch((error: unknown) => {
          throw translateError(error, call)
        })
      }, isTokenRefused)
    return call.write ? sendAlone() : readOnce({ context }, [origin, params, payload], sendAlone)
  }

  const rpc =
    (product: 'vpc' | 'ecs' | 'kms'): Rpc =>
    async (region, action, query, reply) => {
      const origin = originOf(product, region)
      const params = { action, version: VERSIONS[product], method: 'POST' }
      const payload = { query: OpenApiUtil.query({ RegionId: region, ...query }) }
      const call = callOf(action, query.DryRun === true)
      return parseReply(call, reply, await send(call, origin, params, payload))
    }

  return {
    context,
    homeRegion: settings.region,
    isPublicCloud: !settings.endpoint,
    async ack(region, action, reply, throughSdk) {
      const [origin, call] = [originOf('cs', region), callOf(action)]
      const client = new AckClient(new $OpenApiUtil.Config({ regionId: region, endpoint: origin.host }))
      let sent: ReturnType<typeof sendCall> | undefined
      client.callApi = (params, request) => {
        sent = send(call, origin, params, request)
        return sent
      }
      const response = await throughSdk(client).catch(async (error: unknown) => {
        // A failed request throws its own error here. Any other is the SDK's, about a request or reply that it refuses.
        await sent
        throw translateError(error, call)
      })
      return parseReply(call, reply, response)
    },
    vpc: rpc('vpc'),
    ecs: rpc('ecs'),
    kms: rpc('kms'),
    cached<Value>(key: string, load: () => Promise<Value>) {
      const value = (cache.get(key) as Promise<Value> | undefined) ?? load()
      cache.set(key, value)
      value.catch(() => cache.delete(key))
      return value
    },
  }
}
