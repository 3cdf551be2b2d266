import * as z from 'zod'
import { HEALTHS } from '@/lib/core/observation'
import { direction, inAccount, jsonObject, moment, named, pageQuery, searchText } from '../view-parts'

export const nodeView = z.object({
  id: z.uuid(),
  name: z.string(),
  zone: z.string().nullable(),
  health: z.enum(HEALTHS),
  reason: z.string().nullable(),
  privateIps: z.array(z.string()),
  publicIps: z.array(z.string()),
  healthSource: z.enum(['kubernetes', 'provider', 'machine']),
  healthSince: moment,
  /** The provider's own word. */
  state: z.string(),
  cloudId: z.string(),
  machineType: z.string().nullable(),
  labels: z.record(z.string(), z.string()),
  facts: jsonObject,
  consoleUrl: z.string().nullable(),
  ...inAccount,
  /** The resource that it belongs to: a pool, a lone instance, or a cluster for a node of no pool. */
  resource: named.extend({ kind: z.string(), category: z.enum(['cluster', 'pool', 'instance']), managed: z.boolean() }),
  cluster: named.nullable(),
  staleSince: moment.nullable(),
  goneAt: moment.nullable(),
})
export type NodeView = z.infer<typeof nodeView>

export const nodeDetail = nodeView.extend({
  addresses: z.array(
    z.object({ address: z.string(), isPublic: z.boolean(), heldFrom: moment, heldUntil: moment.nullable() }),
  ),
})
export type NodeDetail = z.infer<typeof nodeDetail>

export const nodeQuery = z.object({
  ...pageQuery,
  q: searchText,
  /** A name. */
  account: z.string().optional(),
  /** An id. */
  pool: z.uuid().optional(),
  /** An id. */
  cluster: z.uuid().optional(),
  health: z.enum(HEALTHS).optional(),
  zone: z.string().optional(),
  /** By `health`, the worst come first. */
  sort: z.enum(['name', 'health', 'zone']).default('name'),
  direction,
})
export type NodeQuery = z.input<typeof nodeQuery>

export const inventoryQuery = z.object({
  account: z.string().optional().describe('A name'),
  resource: z.uuid().optional().describe('The id of a pool or cluster'),
})
export type InventoryQuery = z.input<typeof inventoryQuery>
