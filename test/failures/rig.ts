import { expect } from 'vitest'
import { database } from '@/db/client'
import type { Spec } from '@/lib/core/json'
import { DUPLICATE } from '@/lib/engine/operation/duplicate'
import { refreshAccount } from '@/lib/services/accounts/refresh'
import { listLeftovers } from '@/lib/services/leftovers/list'
import { planDelete } from '@/lib/services/plans/delete'
import { planEdit } from '@/lib/services/plans/edit'
import { planFromFile } from '@/lib/services/plans/from-file'
import { adoptResource } from '@/lib/services/resources/adopt'
import { listResources } from '@/lib/services/resources/list'
import { findByCloudId } from '@/lib/store/inventory/resource'
import type { World } from '../conformance/subject'
import { startStack } from '../stack'
import { drive, type Rig, type Sabotage } from './drive'

export interface FailureSubject {
  kind: string
  spec: Spec
  /** A patch that changes the resource in place, in as many steps as it can. */
  update: Spec
  /** For a kind that changes nothing in place. */
  updatesBy?: 'replace'
  isSlow?: boolean
  start(): Promise<World>
}

export const ACTIONS = ['create', 'update', 'delete'] as const
type Action = (typeof ACTIONS)[number]

export async function openRig(subject: FailureSubject) {
  const [stack, world] = await Promise.all([startStack(), subject.start()])
  await stack.stopWorker()
  const { admin } = stack
  const account = await stack.connect(world.account)
  const connections = globalThis.nodeyardConnections as Map<string, unknown>
  let workers = 0
  const rig: Rig = {
    admin,
    failNext: (call, fault) => world.calls.fail({ write: call.write, fault }),
    changeWorker() {
      // Kept under another key, so that it is still closed at the end.
      const key = `${account.id} 1`
      if (connections.has(key)) connections.set(`${key} of worker ${workers++}`, connections.get(key))
      connections.delete(key)
    },
    countWrites: async () => (await world.calls.list()).filter(({ write }) => write).length,
  }

  /** What the cloud holds and what Nodeyard lists, counted by type. */
  async function census(name: string) {
    await refreshAccount(admin, account.id)
    const counts: Record<string, number> = {}
    const listed = (await listResources(admin, { limit: 1000 })).items
    for (const type of [
      ...(await world.controls.inventory()).map(({ type }) => `in the cloud: ${type}`),
      ...(await listLeftovers(admin, { limit: 1000 })).items.map(({ type }) => `left over: ${type}`),
      ...listed.map((item) => `listed: ${item.managed && item.name === name ? 'ours' : item.kind}, ${item.phase}`),
    ]) {
      counts[type] = (counts[type] ?? 0) + 1
    }
    return counts
  }

  /** As its leftover says to. */
  async function removeDuplicate(cloudId: string) {
    await refreshAccount(admin, account.id)
    const { id } = await findByCloudId(database(), account.id, cloudId)
    await adoptResource(admin, id)
    await drive(rig, (await stack.begin(await planDelete(admin, id))).id)
  }

  let cycles = 0
  let latest = await census('')
  /** Creates, updates and deletes one resource, and answers what each did. */
  async function cycle(sabotage: Partial<Record<Action, Sabotage>> = {}) {
    const name = `trial${cycles++}`
    const before = latest
    const outcomes = {} as Record<Action, Awaited<ReturnType<typeof drive>> & { change: object }>
    let id = ''
    const plans = {
      create: () => planFromFile(admin, { kind: subject.kind, name, account: account.name, spec: subject.spec }),
      update: () => planEdit(admin, id, { spec: subject.update }),
      delete: () => planDelete(admin, id),
    }
    for (const action of ACTIONS) {
      const plan = await plans[action]()
      expect(plan.action).toBe(action === 'update' ? (subject.updatesBy ?? action) : action)
      const operation = await stack.begin(plan)
      id = operation.resource.id
      const outcome = await drive(rig, operation.id, sabotage[action])
      await world.calls.clearFaults()
      const where = `${action}, ${JSON.stringify({ ...sabotage[action], ...outcome.calls[sabotage[action]?.index ?? -1] })}`
      expect(outcome.operation, where).toMatchObject({ state: 'succeeded', failure: null })
      for (const duplicate of (await listLeftovers(admin, { resource: id })).items.filter(
        ({ type }) => type === DUPLICATE,
      )) {
        // Only a person's word can lead to one, where the cloud has neither a token nor unique names.
        expect([sabotage[action]?.mishap, outcome.questions.length], where).toEqual([
          'stops with the write on its way',
          1,
        ])
        await removeDuplicate(duplicate.cloudId)
      }
      if (action === 'update') expect((await plans.update()).changes, where).toEqual([])
      const after = await census(name)
      latest = after
      const types = Object.keys({ ...before, ...after }).filter((type) => before[type] !== after[type])
      const change = Object.fromEntries(types.map((type) => [type, (after[type] ?? 0) - (before[type] ?? 0)]))
      outcomes[action] = { ...outcome, change }
    }
    return outcomes
  }

  return { cycle, close: () => stack.stop().finally(world.close) }
}
