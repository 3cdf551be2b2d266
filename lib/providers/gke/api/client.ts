import type { protos } from '@google-cloud/container'
import { ClusterManagerClient } from '@google-cloud/container/build/src/v1/cluster_manager_client.js'
import { OAuth2Client } from 'google-auth-library'
import type * as z from 'zod'
import type { CloudCall, DriverContext } from '@/lib/core/driver'
import { agentFor } from '@/lib/outbound/agent'
import { type AccountSettings, parseKeyFile } from '../specs/account'
import { translateError } from './errors'
import { containerReply, parseReply } from './replies'
import { isTokenRefused, openTokens } from './token'

export type Cluster = protos.google.container.v1.ICluster
export type NodePool = protos.google.container.v1.INodePool
export type Operation = protos.google.container.v1.IOperation
export type ServerConfig = protos.google.container.v1.IServerConfig

const DEADLINE_MS = 30_000

type ApiVersion = 'v1' | 'v1beta1'
type CallOptions = { timeout: number; retry: null }
type SdkCall<Reply> = (client: ClusterManagerClient, options: CallOptions) => Promise<[Reply, ...unknown[]]>

export interface RestCall<Reply> {
  action: string
  service?: 'compute' | 'container' | 'iam' | 'resourceManager' | 'projects' | 'billing'
  /** Under the project or, after a colon, a method of the project itself. After a slash, outside any project. */
  path: string
  params?: Record<string, string | number | boolean | undefined>
  /** A POST's body. */
  data?: object
  write?: boolean
  reply: z.ZodType<Reply>
}

/** One project's APIs: GKE through its SDK, and the few calls to Compute and IAM as plain REST. */
export interface Google {
  context: DriverContext
  project: string
  /** Who makes the calls. */
  principal: string
  /** False behind another endpoint, where links to Google's console would lead nowhere. */
  isPublicCloud: boolean
  read<Reply>(action: string, call: SdkCall<Reply>): Promise<Reply>
  write(action: string, call: SdkCall<Operation>, version?: ApiVersion): Promise<Operation>
  rest<Reply>(call: RestCall<Reply>): Promise<Reply>
  accessToken(): Promise<string>
  close(): Promise<void>
}

/** The SDK decodes any JSON at all into an empty message, so its replies are checked before it sees them. */
class CheckingClient extends OAuth2Client {
  override async fetch<Data>(...[input, init]: Parameters<OAuth2Client['fetch']>) {
    // The SDK names an agent of its own, which knows no proxy.
    const response = await super.fetch<Data>(input as string, { ...init, agent: agentFor } as RequestInit)
    if (!response.ok) return response
    const { method = 'GET', url } = response.config
    const body = await response.text()
    parseReply(containerReply(method, url.pathname), JSON.parse(body))
    return Object.assign(new Response(body), { config: response.config, data: response.data })
  }
}

export function connectGoogle(settings: AccountSettings, context: DriverContext): Google {
  const key = parseKeyFile(settings.credentials ?? '')
  const project = settings.project ?? key?.project_id ?? ''
  const origin = settings.endpoint && new URL(settings.endpoint).origin
  const roots = {
    compute: `${origin ?? 'https://compute.googleapis.com'}/compute/v1`,
    container: `${origin ?? 'https://container.googleapis.com'}/v1`,
    billing: `${origin ?? 'https://cloudbilling.googleapis.com'}/v1`,
    iam: `${origin ?? 'https://iam.googleapis.com'}/v1`,
    projects: `${origin ?? 'https://cloudresourcemanager.googleapis.com'}/v3`,
    resourceManager: `${origin ?? 'https://cloudresourcemanager.googleapis.com'}/v1`,
  }

  // It only ever carries our token. Without a client of ours, the SDK would search the machine for credentials.
  const authClient = new CheckingClient({
    transporterOptions: { timeout: DEADLINE_MS, agent: agentFor, maxRedirects: 0 },
  })
  const tokens = openTokens(settings, origin, authClient.transporter)
  const { protocol, hostname, port } = new URL(roots.container)
  const clientOptions = {
    fallback: true,
    protocol: protocol.slice(0, -1),
    apiEndpoint: hostname,
    port: Number(port) || (protocol === 'http:' ? 80 : 443),
    authClient,
  }
  const stable = new ClusterManagerClient(clientOptions)
  let beta: ClusterManagerClient | undefined

  async function clientFor(version: ApiVersion): Promise<ClusterManagerClient> {
    if (version === 'v1') return stable
    const sdk = await import('@google-cloud/container/build/src/v1beta1/cluster_manager_client.js')
    beta ??= new sdk.ClusterManagerClient(clientOptions) as unknown as ClusterManagerClient
    return beta
  }

  const send = <Reply>(described: CloudCall, call: () => Promise<Reply>): Promise<Reply> =>
    tokens.use(async (token) => {
      await context.beforeCall(described)
      authClient.setCredentials({ access_token: token })
      return call().catch((thrown: unknown) => {
        throw translateError(thrown, described.write, token)
      })
    }, isTokenRefused)

  const throughSdk = <Reply>(
    action: string,
    write: boolean,
    call: SdkCall<Reply>,
    version: ApiVersion = 'v1',
  ): Promise<Reply> =>
    send(
      { api: 'container', action, write },
      async () => (await call(await clientFor(version), { timeout: DEADLINE_MS, retry: null }))[0],
    )

  return {
    context,
    project,
    principal: settings.impersonateServiceAccount ?? key?.client_email ?? "The server's identity",
    isPublicCloud: !origin,
    read: (action, call) => throughSdk(action, false, call),
    write: (action, call, version) => throughSdk(action, true, call, version),
    rest: <Reply>({ action, service = 'compute', path, params = {}, data, write = false, reply }: RestCall<Reply>) =>
      send({ api: service, action, write }, async () => {
        const parent = path.startsWith('/') ? '' : `/projects/${project}${path.startsWith(':') ? '' : '/'}`
        const url = new URL(`${roots[service]}${parent}${path}`)
        for (const [name, value] of Object.entries(params)) if (value) url.searchParams.set(name, String(value))
        const response = await authClient.request({ url, method: data ? 'POST' : 'GET', data, responseType: 'json' })
        return parseReply(reply, response.data)
      }),
    accessToken: tokens.current,
    close: async () => void (await Promise.all([stable.close(), beta?.close()])),
  }
}
