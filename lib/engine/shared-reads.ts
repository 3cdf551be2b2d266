import { AsyncLocalStorage } from 'node:async_hooks'
import type { Account } from '@/db/schema'
import { orGap } from '@/lib/core/cloud-error'
import type { ObservedResource, ResourceRef } from '@/lib/core/observation'
import { nextObservationOrder } from '@/lib/store/inventory/order'
import { connectionFor } from './connections'

export interface NumberedRead {
  observed: ObservedResource | null
  order: number
}

/** Answers nothing where the resource has to be read by itself. */
type Lookup = (ref: ResourceRef) => NumberedRead | undefined

/** For more resources than this, a listing is quicker. */
export const MAX_SINGLE_READS = 8

interface Scope {
  /** The accounts whose reads one listing answers. */
  listedIds: string[]
  answers: Map<string, Promise<unknown>>
}

const scopes = new AsyncLocalStorage<Scope>()

/** Within `withSharedReads`, all who ask under one key get one answer, which they must not alter. Elsewhere it just asks. */
export function askOnce<Answer>(key: string, ask: () => Promise<Answer>): Promise<Answer> {
  const answers = scopes.getStore()?.answers
  const answer = answers?.get(key) ?? ask()
  answers?.set(key, answer)
  return answer as Promise<Answer>
}

const placeOf = ({ kind, scope, cloudName }: ResourceRef): string => `${kind} ${scope} ${cloudName}`

async function listAccount(account: Account): Promise<Lookup> {
  const [connection, order] = await Promise.all([connectionFor(account), nextObservationOrder()])
  const listing = await orGap([], 'The account', connection.list())
  const all = listing?.resources ?? []
  const [byId, places] = [new Map(all.map((each) => [each.cloudId, each])), new Set(all.map(placeOf))]
  return (ref) => {
    // A name counts as free if a whole listing lacks it. A known resource is gone only when a direct read agrees.
    if (ref.cloudId === null)
      return listing?.gaps.length === 0 && !places.has(placeOf(ref)) ? { observed: null, order } : undefined
    const observed = byId.get(ref.cloudId)
    return observed?.nodes ? { observed, order } : undefined
  }
}

/** Within `work`, one listing answers the reads of each account that `accountIds` names many times: once for each read. */
export function withSharedReads<Result>(accountIds: string[], work: () => Promise<Result>): Promise<Result> {
  const busy = [...new Set(accountIds)].filter(
    (id) => accountIds.filter((each) => each === id).length > MAX_SINGLE_READS,
  )
  return scopes.run({ listedIds: busy, answers: new Map() }, work)
}

export async function sharedRead(account: Account, ref: ResourceRef): Promise<NumberedRead | undefined> {
  if (!scopes.getStore()?.listedIds.includes(account.id)) return undefined
  return (await askOnce(`listing ${account.id}`, () => listAccount(account)))(ref)
}
