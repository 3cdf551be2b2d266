import { type CallOptions, Channel, type Client, credentials, Metadata, type ServiceError } from '@grpc/grpc-js'
import { SERVICES, type Service } from './services'

const DEADLINE_MS = 30_000

export interface Transport {
  /** Rejects with gRPC's own error. */
  send(service: Service, method: string, request: unknown, headers: Record<string, string>): Promise<unknown>
  close(): void
}

type Unary = (
  request: unknown,
  metadata: Metadata,
  options: CallOptions,
  done: (error: ServiceError | null, response: unknown) => void,
) => void

/** One channel for each host, opened on first use. */
export function openTransport(endpoint: string | undefined): Transport {
  const url = endpoint ? new URL(endpoint) : undefined
  const isPlain = url?.protocol === 'http:' && ['127.0.0.1', 'localhost', '[::1]'].includes(url.hostname)
  const security = isPlain ? credentials.createInsecure() : credentials.createSsl()
  const channels = new Map<string, Channel>()
  const clients = new Map<Service, Client>()

  function connect(service: Service): Client {
    const { host, Client } = SERVICES[service]
    const address = url ? `${url.hostname}:${url.port || (isPlain ? 80 : 443)}` : `${host}.api.cloud.yandex.net:443`
    const channel =
      channels.get(address) ??
      new Channel(`dns:${address}`, security, {
        'grpc.enable_retries': 0,
        'grpc.service_config_disable_resolution': 1,
        'grpc.enable_channelz': 0,
        // A proxy would carry a plain-text token off this machine.
        'grpc.enable_http_proxy': isPlain ? 0 : 1,
        'grpc.use_local_subchannel_pool': 1,
        'grpc.max_reconnect_backoff_ms': 5000,
        'grpc.max_receive_message_length': 128 * 2 ** 20,
      })
    const client = new Client(address, security, { channelOverride: channel })
    channels.set(address, channel)
    clients.set(service, client)
    return client
  }

  return {
    send: (service, method, request, headers) =>
      new Promise((resolve, reject) => {
        const client = clients.get(service) ?? connect(service)
        const unary = Reflect.get(client, method) as Unary
        const options = { deadline: Date.now() + DEADLINE_MS }
        unary.call(client, request, Metadata.fromHttp2Headers(headers), options, (error, response) =>
          error ? reject(error) : resolve(response),
        )
      }),
    close() {
      for (const channel of channels.values()) channel.close()
    },
  }
}
