import type { AbstractClient } from 'tencentcloud-sdk-nodejs/tencentcloud/common/abstract_client.js'
import type { ClientConfig, Credential } from 'tencentcloud-sdk-nodejs/tencentcloud/common/interface.js'
import { Client as AsClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/as/v20180419/as_client.js'
import { Client as CamClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/cam/v20190116/cam_client.js'
import { Client as CbsClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/cbs/v20170312/cbs_client.js'
import { Client as CvmClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/cvm/v20170312/cvm_client.js'
import { Client as StsClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/sts/v20180813/sts_client.js'
import { Client as TkeClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/tke/v20180525/tke_client.js'
import { Client as NativeClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/tke/v20220501/tke_client.js'
import { Client as VpcClient } from 'tencentcloud-sdk-nodejs/tencentcloud/services/vpc/v20170312/vpc_client.js'
import type { ZodType } from 'zod'
import type { DriverContext } from '@/lib/core/driver'
import { agentFor } from '@/lib/outbound/agent'
import { readOnce } from '@/lib/outbound/share'
import type { AccountSettings } from '../specs/account'
import { isTokenRefused, openCredentials } from './credentials'
import { toCloudError, unreadableReply } from './errors'
import { envelope, REPLIES } from './replies'

type Method = (request: never) => Promise<unknown>
type ServiceName = keyof typeof REPLIES

/** Any write, and the reads whose reply has a schema. */
type ActionOf<Client, Name extends ServiceName> =
  | Exclude<keyof Client & string, keyof AbstractClient | `${'Describe' | 'Inquiry' | 'Get' | 'Check'}${string}`>
  | (keyof Client & keyof (typeof REPLIES)[Name] & string)

/** Calls one of a service's actions by name, with the SDK's own types. It throws nothing but a `CloudError`. */
type Service<Client, Name extends ServiceName> = <Action extends ActionOf<Client, Name>>(
  action: Action,
  request: Client[Action] extends Method
    ? NonNullable<Parameters<Client[Action]>[0]> | NoParameters<Client[Action]>
    : never,
) => Client[Action] extends Method ? ReturnType<Client[Action]> : never

type NoParameters<M extends Method> = null extends Parameters<M>[0] ? null : never

export interface Api {
  context: DriverContext
  settings: AccountSettings
  tke: Service<TkeClient, 'tke'>
  /** TKE's API of 2022, which alone knows native pools. */
  native: Service<NativeClient, 'native'>
  cvm: Service<CvmClient, 'cvm'>
  vpc: Service<VpcClient, 'vpc'>
  cbs: Service<CbsClient, 'cbs'>
  as: Service<AsClient, 'as'>
  cam: Service<CamClient, 'cam'>
}

const TIMEOUT_SECONDS = 30

const productOf = (service: ServiceName | 'sts'): string => (service === 'native' ? 'tke' : service)

/** The international site has hosts of its own, as in https://github.com/TencentCloud/tencentcloud-sdk-nodejs-intl-en. */
export function urlOf({ endpoint, site }: AccountSettings, service: ServiceName | 'sts'): URL {
  return new URL(
    endpoint ?? `https://${productOf(service)}${site === 'international' ? '.intl' : ''}.tencentcloudapi.com`,
  )
}

export function openApi(settings: AccountSettings, context: DriverContext): Api {
  function configFor(name: ServiceName | 'sts', credential: Credential): ClientConfig {
    const { host, protocol } = urlOf(settings, name)
    const httpProfile = {
      agent: agentFor({ protocol }),
      reqTimeout: TIMEOUT_SECONDS,
      endpoint: host,
      protocol: `${protocol}//`,
    }
    return { credential, region: settings.region, profile: { language: 'en-US', httpProfile } }
  }

  const credentials = openCredentials(settings, (action, request, credential) =>
    new StsClient(configFor('sts', credential ?? {})).request(action, request, { skipSign: !credential }),
  )

  function service<Client extends AbstractClient, Name extends ServiceName>(
    name: Name,
    SdkClient: new (config: ClientConfig) => Client,
  ): Service<Client, Name> {
    const schemas: Record<string, ZodType | undefined> = REPLIES[name]
    const send = async (action: string, request: unknown, write: boolean): Promise<unknown> => {
      const reply = await credentials.use(async (credential) => {
        await context.beforeCall({ api: productOf(name), action, write })
        return new SdkClient(configFor(name, credential)).request(action, request).catch((error: unknown) => {
          throw toCloudError(error, action, write)
        })
      }, isTokenRefused)
      const { error } = (schemas[action] ?? envelope).safeParse(reply)
      if (error) throw unreadableReply(action, write, error.issues[0]?.path.join('.'))
      return reply
    }
    const call = (action: string, request: unknown): Promise<unknown> =>
      /^(Describe|Inquiry|Get|Check)/.test(action)
        ? readOnce({ context }, [name, action, request], () => send(action, request, false))
        : send(action, request, true)
    return call as Service<Client, Name>
  }

  return {
    context,
    settings,
    tke: service('tke', TkeClient),
    native: service('native', NativeClient),
    cvm: service('cvm', CvmClient),
    vpc: service('vpc', VpcClient),
    cbs: service('cbs', CbsClient),
    as: service('as', AsClient),
    cam: service('cam', CamClient),
  }
}
