import { and, asc, getTableColumns, inArray, isNull } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { nodes, resources } from '@/db/schema'
import { inBatches } from '@/lib/core/batches'
import { ansibleInventory, type InventoryNode } from '@/lib/formats/ansible'
import { kindOf } from '@/lib/providers/specs'
import { type AccountScope, accountScope } from '../accounts/internal'
import type { Caller } from '../caller'
import { notFound } from '../errors'
import { parseInput } from '../input'
import { storedSpec } from '../resources/internal'
import { clusterOfResource } from '../resources/view'
import { type InventoryQuery, inventoryQuery } from './views'

/** Few enough that one query does not hold up the embedded database. */
const NODES_PER_QUERY = 2000

/** Oldest first, so that where two groups would get one name, the same one keeps it in every export. */
const ownersIn = (scope: AccountScope) =>
  database()
    .select({ ...getTableColumns(resources), cluster: clusterOfResource })
    .from(resources)
    .where(and(inArray(resources.accountId, scope.ids), isNull(resources.goneAt)))
    .orderBy(asc(resources.createdAt), asc(resources.name), asc(resources.id))

type Owner = Awaited<ReturnType<typeof ownersIn>>[number]

async function* nodesOf(owners: Owner[], scope: AccountScope): AsyncGenerator<InventoryNode> {
  const { id, resourceId, name, zone, privateIps, publicIps, facts } = nodes
  for (const batch of inBatches(owners, NODES_PER_QUERY, ({ nodeCount }) => nodeCount)) {
    const rows = await database()
      .select({ id, resourceId, name, zone, privateIps, publicIps, facts })
      .from(nodes)
      .where(
        and(
          isAmong(
            resourceId,
            batch.map((owner) => owner.id),
          ),
          isNull(nodes.goneAt),
        ),
      )
      .orderBy(asc(resourceId), asc(name), asc(id))
    const owned = new Map(batch.map((owner) => [owner.id, [] as typeof rows]))
    for (const row of rows) owned.get(row.resourceId)?.push(row)
    for (const owner of batch) {
      const { ansibleHost } = kindOf(owner.kind)
      const spec = ansibleHost ? storedSpec(owner) : {}
      const account = scope.of(owner).name
      const cluster = owner.category === 'cluster' ? owner.name : (owner.cluster?.name ?? null)
      const pool = owner.category === 'pool' ? owner.name : null
      for (const { id, name, zone, privateIps, publicIps, facts } of owned.get(owner.id) ?? []) {
        const { name: hostName = name, variables = {} } = ansibleHost?.(spec, facts) ?? {}
        yield { id, name: hostName, account, cluster, pool, zone, privateIps, publicIps, variables }
      }
    }
  }
}

/** The nodes that the caller may see, as an Ansible inventory in YAML. */
export async function exportInventory(caller: Caller, input: InventoryQuery = {}): Promise<ReadableStream<Uint8Array>> {
  const { account, resource } = parseInput(inventoryQuery, input)
  const scope = await accountScope(caller, account)
  if (account && scope.ids.length === 0) throw notFound('account')
  const owners = (await ownersIn(scope)).filter(({ id, clusterId }) => !resource || [id, clusterId].includes(resource))
  if (resource && owners.length === 0) throw notFound('resource')
  const pieces = await ansibleInventory(nodesOf(owners, scope))
  return new ReadableStream({
    pull(stream) {
      const { done, value } = pieces.next()
      if (done) stream.close()
      else stream.enqueue(Buffer.from(value))
    },
  })
}
