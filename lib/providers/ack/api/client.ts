import AckModule from '@alicloud/cs20151215'
import CoreModule, { $OpenApiUtil, OpenApiUtil } from '@alicloud/openapi-core'
import { RuntimeOptions } from '@darabonba/typescript'
import { CloudError } from '@/lib/core/cloud-error'
import type { DriverContext } from '@/lib/core/driver'
import type { JsonObject } from '@/lib/core/json'
import type { AccountSettings } from '../specs/account'
import { REGION_PATTERN } from '../specs/rules'
import { translateError } from './errors'

/** One bundler gives the class, and another the CommonJS module around it. */
const classOf = <Class>(imported: Class): Class => (imported as { default?: Class }).default ?? imported
const AckClient = classOf(AckModule)
const CoreClient = classOf(CoreModule)

const VERSIONS = { vpc: '2016-04-28', ecs: '2014-05-26' }
/** The SDK's own 3 s is short enough to lose the reply to a create. */
const TIMEOUTS_MS = { connectTimeout: 10_000, readTimeout: 60_000 }

type Rpc = <Reply>(region: string, action: string, query?: JsonObject) => Promise<Reply & { RequestId?: string }>

export interface Api {
  /** The account's home region. */
  home: string
  /** False behind another endpoint, where links to Alibaba's console would lead nowhere. */
  isPublicCloud: boolean

  ack<Body>(region: string, action: string, send: (client: AckModule) => Promise<{ body?: Body }>): Promise<Body>
  /** Their typed packages weigh 55 MB, so the few VPC and ECS actions go through the SDK's generic call. */
  vpc: Rpc
  ecs: Rpc
  /** For what never changes, such as a cluster's region. A failure is not kept. */
  remember<Value>(key: string, load: () => Promise<Value>): Promise<Value>
}

export function openApi(settings: AccountSettings, context: DriverContext): Api {
  const memory = new Map<string, Promise<unknown>>()

  function configFor(product: string, region: string): $OpenApiUtil.Config {
    // The region becomes part of the host name.
    if (!REGION_PATTERN.test(region))
      throw new CloudError('invalid', `${region} is not a region.`, { path: 'region_id' })
    const url = new URL(settings.endpoint ?? `https://${product}.${region}.aliyuncs.com`)
    return new $OpenApiUtil.Config({
      accessKeyId: settings.access_key_id,
      accessKeySecret: settings.access_key_secret,
      securityToken: settings.security_token,
      regionId: region,
      endpoint: url.host,
      protocol: url.protocol.slice(0, -1),
      ...TIMEOUTS_MS,
    })
  }

  async function call<Body>(action: string, send: () => Promise<{ body?: Body }>): Promise<Body> {
    const described = { action, write: !action.startsWith('Describe') }
    await context.beforeCall(described)
    try {
      return (await send()).body as Body
    } catch (error) {
      throw translateError(error, described)
    }
  }

  const rpc =
    (product: keyof typeof VERSIONS): Rpc =>
    async (region, action, query = {}) => {
      const client = new CoreClient(configFor(product, region))
      const params = new $OpenApiUtil.Params({
        action,
        version: VERSIONS[product],
        pathname: '/',
        method: 'POST',
        authType: 'AK',
        style: 'RPC',
        reqBodyType: 'formData',
        bodyType: 'json',
      })
      const request = new $OpenApiUtil.OpenApiRequest({ query: OpenApiUtil.query({ RegionId: region, ...query }) })
      return call(action, () => client.callApi(params, request, new RuntimeOptions({})))
    }

  return {
    home: settings.region,
    isPublicCloud: !settings.endpoint,
    async ack(region, action, send) {
      const client = new AckClient(configFor('cs', region))
      return call(action, () => send(client))
    },
    vpc: rpc('vpc'),
    ecs: rpc('ecs'),
    remember<Value>(key: string, load: () => Promise<Value>) {
      const value = (memory.get(key) as Promise<Value> | undefined) ?? load()
      memory.set(key, value)
      value.catch(() => memory.delete(key))
      return value
    },
  }
}
