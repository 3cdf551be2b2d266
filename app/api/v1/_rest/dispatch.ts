import { auditedRefusal } from '@/lib/services/audit/refusal'
import type { Caller } from '@/lib/services/caller'
import { refusalOf, ServiceError } from '@/lib/services/errors'
import { authenticate } from './authenticate'
import { readJson } from './body'
import { problemReply, reply } from './reply'
import type { Route } from './route'

/** The path's `{id}`, or empty when it has none. `undefined` when the path is another's. */
function match(pattern: string, segments: string[]): string | undefined {
  const wanted = pattern.split('/').slice(1)
  if (wanted.length !== segments.length || wanted.some((part, index) => part !== '{id}' && part !== segments[index]))
    return undefined
  return segments[wanted.indexOf('{id}')] ?? ''
}

export async function dispatch(routes: Route[], request: Request, segments: string[]): Promise<Response> {
  let caller: Caller | undefined
  try {
    caller = await authenticate(request)
    const atPath = routes.filter(({ path }) => match(path, segments) !== undefined)
    if (atPath.length === 0)
      throw new ServiceError('not-found', 'There is no such route. /api/v1/openapi.json lists them all.')
    const found = atPath.find(({ method }) => method === request.method)
    if (!found) {
      const allow = atPath.map(({ method }) => method).join(', ')
      return problemReply(refusalOf(new ServiceError('malformed', `This route takes ${allow}.`)), 405, { allow })
    }
    // A filter left blank, as a form sends it, is no filter.
    const query = Object.fromEntries([...new URL(request.url).searchParams].filter(([, value]) => value !== ''))
    const body = found.body && (await readJson(request, found.mostBodyBytes))
    return reply(request, await found.handle({ caller, id: match(found.path, segments) ?? '', query, body, request }))
  } catch (error) {
    return problemReply(await auditedRefusal(caller, `${request.method} /${segments.join('/')}`, error))
  }
}
