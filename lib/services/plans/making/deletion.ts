import type { Account, Resource } from '@/db/schema'
import type { Consequence } from '@/lib/core/driver'
import { destroyConfirmation } from '@/lib/core/driver'
import { count } from '@/lib/core/words'
import { nodesWithin } from '@/lib/engine/staleness'
import type { Caller } from '@/lib/services/caller'
import type { PlanView } from '../views'
import { type Draft, fromDriver, storePlan } from './store'
import { type Existing, partsOf, readExisting, subjectOf } from './subject'

const NO_DRAIN: Consequence = {
  tone: 'warning',
  text: 'Nodeyard drains nothing before this. Where disruption budgets matter, drain the nodes first.',
}

const NO_WORK = { role: 'editor', steps: [], confirmations: [], warnings: [] } satisfies Partial<Draft>

export async function planDeletion(caller: Caller, account: Account, row: Resource): Promise<PlanView> {
  const existing = await readExisting(account, row)
  if (existing) return storePlan(caller, existing, await draftDeletion(existing))
  const subject = await subjectOf(account, row)
  return storePlan(caller, subject, {
    ...NO_WORK,
    action: 'none',
    title: `Nothing to delete: ${subject.kind.label} ${row.name} is gone`,
    resourceId: row.id,
    consequences: [{ tone: 'info', text: `${row.name} no longer exists. Applying this only takes it off the lists.` }],
    nodesBefore: 0,
    nodesAfter: 0,
  })
}

async function draftDeletion(existing: Existing): Promise<Draft> {
  const { account, connection, kind, name, ref, row, observed, before } = existing
  const nodesBefore = await nodesWithin(account, row, observed)
  const common = {
    action: 'delete' as const,
    resourceId: row.id,
    incarnation: observed.incarnation,
    before,
    nodesBefore,
  }
  if (kind.orphans?.(before)) {
    const text = `Its deletion policy keeps it: ${name} stays in the cloud with its ${count(nodesBefore, 'node')}, and Nodeyard stops managing it.`
    const title = `Stop managing ${kind.label} ${name}`
    return {
      ...common,
      ...NO_WORK,
      title,
      verb: 'orphan',
      consequences: [{ tone: 'warning', text }],
      nodesAfter: nodesBefore,
    }
  }

  const parts = await partsOf(existing, row)
  const planned = fromDriver(await connection.plan({ action: 'delete', ref, name, parts, observed, before }))
  const destroying = destroyConfirmation(
    name,
    `${name} is deleted, with ${count(nodesBefore, 'node')}. This cannot be undone.`,
  )
  return {
    ...common,
    ...planned,
    consequences: [...planned.consequences, ...(row.clusterId && nodesBefore > 0 ? [NO_DRAIN] : [])],
    role: 'editor',
    title: `Delete ${kind.label} ${name}`,
    confirmations: [...planned.confirmations, destroying],
  }
}
