import { and, asc, inArray, isNull } from 'drizzle-orm'
import { database } from '@/db/client'
import { nodes, resources } from '@/db/schema'
import { ansibleInventory, type InventoryNode } from '@/lib/formats/ansible'
import { kindOf } from '@/lib/providers/specs'
import { accountScope } from '../accounts/internal'
import type { Caller } from '../caller'
import { notFound } from '../errors'
import { parseInput } from '../input'
import { storedSpec } from '../resources/internal'
import { type InventoryQuery, inventoryQuery } from './views'

/** The nodes that the caller may see, as an Ansible inventory in YAML. */
export async function exportInventory(caller: Caller, input: InventoryQuery = {}): Promise<string> {
  const query = parseInput(inventoryQuery, input)
  const scope = await accountScope(caller, query.account)
  if (query.account && scope.ids.length === 0) throw notFound('account')
  const { id, resourceId, name, zone, privateIps, publicIps, facts } = nodes
  const [owners, rows] = await Promise.all([
    database()
      .select()
      .from(resources)
      .where(and(inArray(resources.accountId, scope.ids), isNull(resources.goneAt))),
    database()
      .select({ id, resourceId, name, zone, privateIps, publicIps, facts })
      .from(nodes)
      .where(and(inArray(nodes.accountId, scope.ids), isNull(nodes.goneAt)))
      .orderBy(asc(nodes.name), asc(nodes.id)),
  ])
  const names = new Map(owners.map((owner) => [owner.id, owner.name]))
  const wanted = owners.filter((owner) => !query.resource || [owner.id, owner.clusterId].includes(query.resource))
  if (query.resource && wanted.length === 0) throw notFound('resource')
  const places = new Map(
    wanted.map((owner) => {
      const cluster = names.get(owner.category === 'cluster' ? owner.id : (owner.clusterId ?? '')) ?? null
      const groups = { account: scope.of(owner).name, cluster, pool: owner.category === 'pool' ? owner.name : null }
      return [owner.id, { groups, kind: kindOf(owner.kind), spec: storedSpec(owner) }]
    }),
  )
  return ansibleInventory(
    rows.flatMap((row): InventoryNode | [] => {
      const place = places.get(row.resourceId)
      if (!place) return []
      const host = place.kind.ansibleHost?.(place.spec, row.facts)
      return { ...row, ...place.groups, name: host?.name ?? row.name, variables: host?.variables ?? {} }
    }),
  )
}
