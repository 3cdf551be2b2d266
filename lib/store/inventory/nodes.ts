import { isIP } from 'node:net'
import { and, eq, isNull, type SQL, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import type { Transaction } from '@/db/client'
import { nodes, resources } from '@/db/schema'
import { countByZone } from '@/lib/core/health'
import type { HealthVerdict, NodeReport } from '@/lib/core/kubernetes'
import type { ObservedNode } from '@/lib/core/observation'
import { digestOf } from './digest'

export type JoinedNode = ObservedNode & { providerVerdict: HealthVerdict; kubernetes: NodeReport | null }

export interface OwnedNodes {
  resourceId: string
  nodes: JoinedNode[]
}

/** Makes each resource's nodes those observed. Only rows that differ are written. */
export async function writeNodes(tx: Transaction, accountId: string, observed: OwnedNodes[]): Promise<void> {
  if (observed.length === 0) return
  const ownerIds = observed.map(({ resourceId }) => resourceId)
  const stored = await tx
    .select({ id: nodes.id, resourceId: nodes.resourceId, cloudId: nodes.cloudId, digest: nodes.digest })
    .from(nodes)
    .where(and(isAmong(nodes.resourceId, ownerIds), isNull(nodes.goneAt)))
  const given = observed.flatMap(({ resourceId, nodes }) =>
    nodes.map((node) => ({
      ...node,
      resourceId,
      privateIps: node.privateIps.filter(isIP),
      publicIps: node.publicIps.filter(isIP),
      // Of the provider's part alone, as Kubernetes' part is written apart from it.
      digest: digestOf({ ...node, ...node.providerVerdict, kubernetes: null }),
    })),
  )
  // A node that moved between the reads of two pools is in both, and belongs to the later.
  const seen = new Map(given.map((node) => [node.cloudId, node]))
  const outbid = given.filter((node) => seen.get(node.cloudId) !== node).map(({ resourceId }) => resourceId)

  const departed = stored.filter((row) => !seen.has(row.cloudId)).map((row) => row.id)
  if (departed.length > 0) await markNodesGone(tx, sql`id = any(${sql.param(departed)}::uuid[])`)

  const known = new Map(stored.map((row) => [row.cloudId, row]))
  const changed = [...seen.values()].filter(({ cloudId, digest, resourceId }) => {
    const row = known.get(cloudId)
    return row?.digest !== digest || row.resourceId !== resourceId
  })
  const robbed = changed.length > 0 ? await upsertNodes(tx, accountId, changed) : []
  for (const id of new Set([...outbid, ...robbed])) {
    await recountNodes(tx, id)
    // Its rows no longer match its last read, so an equal one must be written again.
    await tx.update(resources).set({ digest: null }).where(eq(resources.id, id))
  }
}

/**
 * One statement, whatever the number of rows: it also closes and opens their entries in the address history. Answers
 * the resources that have lost a node to another.
 */
async function upsertNodes(tx: Transaction, accountId: string, rows: object[]): Promise<string[]> {
  const robbed = await tx.execute<{ id: string }>(sql`
    with written as (
      insert into nodes as n (account_id, resource_id, cloud_id, name, zone, state, health, health_source, reason,
        private_ips, public_ips, machine_type, kubernetes_name, console_url, labels, facts, digest,
        provider_verdict, kubernetes)
      select ${accountId}, "resourceId", "cloudId", name, zone, state, health, "healthSource", reason,
        "privateIps", "publicIps", "machineType", "kubernetesName", "consoleUrl",
        coalesce(labels, '{}'), coalesce(facts, '{}'), digest, "providerVerdict", kubernetes
      from jsonb_to_recordset(${JSON.stringify(rows)}::jsonb) as given ("resourceId" uuid, "cloudId" text, name text,
        zone text, state text, health text, "healthSource" text, reason text, "privateIps" jsonb, "publicIps" jsonb,
        "machineType" text, "kubernetesName" text, "consoleUrl" text, labels jsonb, facts jsonb, digest text,
        "providerVerdict" jsonb, kubernetes jsonb)
      on conflict (account_id, cloud_id) do update set
        resource_id = excluded.resource_id, name = excluded.name, zone = excluded.zone, state = excluded.state,
        health = excluded.health, health_source = excluded.health_source, reason = excluded.reason,
        health_since = case when n.health = excluded.health and n.gone_at is null then n.health_since else now() end,
        private_ips = excluded.private_ips, public_ips = excluded.public_ips, machine_type = excluded.machine_type,
        kubernetes_name = excluded.kubernetes_name, console_url = excluded.console_url, labels = excluded.labels,
        facts = excluded.facts, digest = excluded.digest, provider_verdict = excluded.provider_verdict,
        kubernetes = excluded.kubernetes, gone_at = null
      returning id, resource_id, health, private_ips, public_ips
    ), earlier as (
      -- Within this statement, the table still shows each row as it was.
      select id, was.resource_id, was.health, was.reason, was.health_since, written.health as new_health,
        written.resource_id as new_resource_id
      from written join nodes was using (id)
    ), outlived as (
      insert into past_healths (node_id, health, reason, since)
      select id, health, reason, health_since from earlier where health <> new_health
    ), released as (
      update addresses a set held_until = now() from written w
      -- The array here, and the offset below, keep the planner from reading every address for each pool.
      where a.node_id = any(array(select id from written)) and a.node_id = w.id and a.held_until is null and not exists (
        select from jsonb_array_elements_text(w.private_ips || w.public_ips) ip where ip::inet = a.address)
    ), taken as (
      insert into addresses (node_id, address, is_public)
      select w.id, ip::inet, w.public_ips ? ip
      from written w, jsonb_array_elements_text(w.private_ips || w.public_ips) ip
      where not exists (
        select from addresses a where a.node_id = w.id and a.address = ip::inet and a.held_until is null offset 0)
    )
    select distinct resource_id as id from earlier where resource_id <> new_resource_id`)
  return robbed.rows.map(({ id }) => id)
}

/** For a change to a resource's nodes that did not come with an observation of it. */
export async function recountNodes(tx: Transaction, resourceId: string): Promise<void> {
  const present = await tx
    .select({ zone: nodes.zone, health: nodes.health })
    .from(nodes)
    .where(and(eq(nodes.resourceId, resourceId), isNull(nodes.goneAt)))
  await tx
    .update(resources)
    .set({ zones: countByZone(present) })
    .where(eq(resources.id, resourceId))
}

/** The caller sees to the resource that they leave. */
export async function moveNodes(tx: Transaction, fromId: string, toId: string): Promise<void> {
  await tx.update(nodes).set({ resourceId: toId }).where(eq(nodes.resourceId, fromId))
  await recountNodes(tx, toId)
}

/** The rows stay, for the address history. */
export async function markNodesGone(tx: Transaction, where: SQL): Promise<void> {
  await tx.execute(sql`
    with departed as (update nodes set gone_at = now() where gone_at is null and ${where} returning id)
    update addresses set held_until = now() from departed where node_id = departed.id and held_until is null`)
}
