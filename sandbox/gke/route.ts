import type { Service } from './errors'
import type { Cloud } from './state'

export interface Request {
  cloud: Cloud
  /** The named groups of the route's pattern. */
  params: Record<string, string | undefined>
  query: URLSearchParams
  body: unknown
  /** The body as one of the messages of Google's definition. */
  message<Message>(type: string): Message
}

export interface Route {
  service: Service
  method: string
  pattern: RegExp
  /** The name of the method in Google's definition. */
  action: string
  write: boolean
  answer(request: Request): unknown
}

/** `line` is a method and a path under the prefix, in which `{name}` stands for one segment. */
export function routesOf(service: Service, prefix: string) {
  const route =
    (write: boolean) =>
    (line: string, action: string, answer: Route['answer']): Route => {
      const [method = '', path = ''] = line.split(' ')
      const pattern = new RegExp(`^${prefix}/projects/(?<project>[^/]+)/${path.replace(/{(\w+)}/g, '(?<$1>[^/:]+)')}$`)
      return { service, method, pattern, action, write, answer }
    }
  return { read: route(false), write: route(true) }
}
