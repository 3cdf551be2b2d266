import http from 'node:http'
import https from 'node:https'
import { setTimeout as delay } from 'node:timers/promises'
import type { AbstractClient } from 'tencentcloud-sdk-nodejs/tencentcloud/common/abstract_client.js'
import { Client as AsClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/as/v20180419/as_client.js'
import { Client as CbsClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/cbs/v20170312/cbs_client.js'
import { Client as CvmClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/cvm/v20170312/cvm_client.js'
import { Client as TkeClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/tke/v20180525/tke_client.js'
import { Client as NativeClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/tke/v20220501/tke_client.js'
import { Client as VpcClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/vpc/v20170312/vpc_client.js'
import type { DriverContext } from '@/lib/core/driver'
import type { AccountSettings } from '../specs/account'
import { toCloudError } from './errors'

type Method = (request: never) => Promise<unknown>

/** Calls one of a service's actions by name, with the SDK's own types. It throws nothing but a `CloudError`. */
type Service<Client> = <Action extends Exclude<keyof Client, keyof AbstractClient> & string>(
  action: Action,
  request: Client[Action] extends Method
    ? NonNullable<Parameters<Client[Action]>[0]> | NoParameters<Client[Action]>
    : never,
) => Client[Action] extends Method ? ReturnType<Client[Action]> : never

type NoParameters<M extends Method> = null extends Parameters<M>[0] ? null : never

export interface Api {
  settings: AccountSettings
  tke: Service<TkeClient>
  /** TKE's API of 2022, which alone knows native pools. */
  native: Service<NativeClient>
  cvm: Service<CvmClient>
  vpc: Service<VpcClient>
  cbs: Service<CbsClient>
  as: Service<AsClient>
  close(): void
}

const TIMEOUT_SECONDS = 30
/** Shorter than a server keeps an idle connection, so that no write is sent down one that is closing. */
const IDLE_MS = 4000
/** Tencent counts each action apart, and allows this many of it in a second. */
const CALLS_PER_SECOND = 20

function actionPacer(): (action: string) => Promise<void> {
  const recent = new Map<string, number[]>()
  return async (action) => {
    const starts = recent.get(action) ?? []
    const now = performance.now()
    const start = starts.length < CALLS_PER_SECOND ? now : Math.max(now, (starts.shift() ?? 0) + 1000)
    recent.set(action, [...starts, start])
    if (start > now) await delay(start - now)
  }
}

export function openApi(settings: AccountSettings, context: DriverContext): Api {
  const url = settings.endpoint ? new URL(settings.endpoint) : undefined
  // With an agent of our own, the SDK ignores `http_proxy`, which it would otherwise apply even to loopback.
  const agent = new (url?.protocol === 'http:' ? http : https).Agent({ keepAlive: true, timeout: IDLE_MS })
  const { secretId, secretKey, token, region } = settings
  const httpProfile = {
    agent,
    reqTimeout: TIMEOUT_SECONDS,
    ...(url && { endpoint: url.host, protocol: `${url.protocol}//` }),
  }
  const config = {
    credential: { secretId, secretKey, token },
    region,
    profile: { language: 'en-US' as const, httpProfile },
  }

  function service<Client extends AbstractClient>(client: Client): Service<Client> {
    const pace = actionPacer()
    const call = async (action: string, request: unknown): Promise<unknown> => {
      const write = !/^(Describe|Inquiry|Get)/.test(action)
      await pace(action)
      await context.beforeCall({ action, write })
      return client.request(action, request).catch((error: unknown) => {
        throw toCloudError(error, action, write)
      })
    }
    return call as Service<Client>
  }

  return {
    settings,
    tke: service(new TkeClient(config)),
    native: service(new NativeClient(config)),
    cvm: service(new CvmClient(config)),
    vpc: service(new VpcClient(config)),
    cbs: service(new CbsClient(config)),
    as: service(new AsClient(config)),
    close: () => agent.destroy(),
  }
}
