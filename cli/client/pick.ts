import type { Command } from 'commander'
import { listWords } from '@/lib/core/words'
import type { ResourceView } from '@/lib/services/resources/views'
import { get, getAll } from './api'

export interface PickFlags {
  account?: string
  cluster?: string
}

export const ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i

export function withPickFlags(command: Command): Command {
  return command.option('--account <name>', 'only in this account').option('--cluster <name>', 'only in this cluster')
}

/** The one resource that a name or id means. Several are never settled by a guess. */
export async function pickResource(
  nameOrId: string,
  flags: PickFlags,
  category?: 'cluster' | 'pool',
): Promise<ResourceView> {
  if (ID.test(nameOrId)) return get(`/resources/${nameOrId}`)
  const { items } = await getAll<ResourceView>('/resources', { name: nameOrId, account: flags.account, category })
  const found = items.filter(
    ({ cluster }) => !flags.cluster || cluster?.name === flags.cluster || cluster?.id === flags.cluster,
  )
  const [only] = found
  if (!only)
    throw new Error(
      `There is no ${category ?? 'resource'} named ${nameOrId}${flags.account ? ` in ${flags.account}` : ''}.`,
    )
  if (found.length === 1) return only
  const places = found.map(({ account, cluster, id }) => `${account}${cluster ? `/${cluster.name}` : ''} (${id})`)
  throw new Error(`${nameOrId} is in ${listWords(places)}. Add --account and --cluster, or give its id.`)
}
