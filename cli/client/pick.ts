import { type Command, InvalidArgumentError } from 'commander'
import { listWords } from '@/lib/core/words'
import type { LeftoverView } from '@/lib/services/leftovers/views'
import type { ResourceView } from '@/lib/services/resources/views'
import { get, getAll } from './api'

export interface PickFlags {
  account?: string
  cluster?: string
}

export const ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i

/** An unset shell variable arrives as empty text, which the server would take for no filter at all. */
export function filled(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It must not be empty.')
  return text
}

export function withPickFlags(command: Command): Command {
  return command
    .option('--account <name>', 'only in this account', filled)
    .option('--cluster <name>', 'only in this cluster', filled)
}

/** The one resource that a name or id means. Several are never settled by a guess. */
export async function pickResource(
  nameOrId: string,
  flags: PickFlags,
  category?: 'cluster' | 'pool',
): Promise<ResourceView> {
  if (ID.test(nameOrId)) return get(`/resources/${nameOrId}`)
  const { items } = await getAll<ResourceView>('/resources', { name: nameOrId, account: flags.account, category })
  return onlyMatch(items, nameOrId, flags, category ?? 'resource')
}

/** What left something behind has usually been deleted, and is then in no list of resources. */
export async function pickLeftoverOwner(nameOrId: string, flags: PickFlags): Promise<ResourceView> {
  if (ID.test(nameOrId)) return pickResource(nameOrId, flags)
  const { items } = await getAll<LeftoverView>('/leftovers', { account: flags.account })
  const ids = new Set(items.filter(({ resource }) => resource.name === nameOrId).map(({ resource }) => resource.id))
  const owners = await Promise.all([...ids].map((id) => pickResource(id, flags)))
  return onlyMatch(owners, nameOrId, flags, 'resource with leftovers')
}

function onlyMatch(candidates: ResourceView[], name: string, flags: PickFlags, what: string): ResourceView {
  const found = candidates
    .filter((resource) => resource.name === name)
    .filter(({ cluster }) => !flags.cluster || cluster?.name === flags.cluster || cluster?.id === flags.cluster)
  const [only] = found
  if (!only) throw new Error(`There is no ${what} named "${name}"${flags.account ? ` in ${flags.account}` : ''}.`)
  if (found.length === 1) return only
  const places = found.map(({ account, cluster, id }) => `${account}${cluster ? `/${cluster.name}` : ''} (${id})`)
  throw new Error(`${name} is in ${listWords(places)}. Add --account and --cluster, or give its id.`)
}
