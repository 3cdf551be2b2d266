import { afterAll, afterEach, beforeAll } from 'vitest'
import { formatsOf } from '@/lib/core/formats'
import { type Json, type Spec, withValueAt } from '@/lib/core/json'
import { readResources } from '@/lib/formats/read'
import { loadDriver } from '@/lib/providers/drivers'
import { kindOf } from '@/lib/providers/specs'
import { refreshAccount } from '@/lib/services/accounts/refresh'
import { exportResources } from '@/lib/services/exports/resources'
import { listNodes } from '@/lib/services/nodes/list'
import { planDelete } from '@/lib/services/plans/delete'
import { planEdit } from '@/lib/services/plans/edit'
import { planFromFile } from '@/lib/services/plans/from-file'
import type { PlanView } from '@/lib/services/plans/views'
import { getResource } from '@/lib/services/resources/get'
import type { DatabaseKind } from '../database'
import { startStack } from '../stack'
import type { Subject } from './subject'

export const at = (path: string, value: Json): Spec => withValueAt({}, path, value)

/** A connected account, and the few things that every case does with it. */
export async function openBench(subject: Pick<Subject, 'kind' | 'start' | 'labelsPath'>, kind?: DatabaseKind) {
  const [stack, world] = await Promise.all([startStack(kind), subject.start()])
  const { admin } = stack
  const account = await stack.connect(world.account)
  const baseline = new Set((await world.controls.inventory()).map(({ id }) => id))
  const plan = (name: string, spec: Spec) =>
    planFromFile(admin, { kind: subject.kind, name, account: account.name, spec })
  const edit = (id: string, spec: Spec) => planEdit(admin, id, { spec })

  return {
    ...stack,
    world,
    account,
    plan,
    edit,
    /** Answers the new pool's id. */
    create: async (name: string, spec: Spec) => (await stack.succeed(await plan(name, spec))).resource.id,
    planLabel: (id: string, value = 'blue') => edit(id, at(subject.labelsPath, { team: value })),
    remove: async (id: string) => stack.succeed(await planDelete(admin, id)),
    refresh: () => refreshAccount(admin, account.id),
    pool: (id: string) => getResource(admin, id),
    /** Its export in each format of its kind, and the spec that importing that gives. */
    exports: (id: string) =>
      Promise.all(
        formatsOf(kindOf(subject.kind)).map(async (format) => {
          const { text, fileName } = await exportResources(admin, { format, ids: id })
          const { resources } = await readResources([{ path: fileName, text }])
          return { format, text, spec: resources[0].spec, draft: resources[0] }
        }),
      ),
    nodes: async (id: string) => (await listNodes(admin, { pool: id, limit: 1000 })).items,
    /** What exists in the cloud that did not at the start. */
    extras: async () => (await world.controls.inventory()).filter(({ id }) => !baseline.has(id)),
    /** Answers a function that lists the actions of the writes received from now on. */
    async watchWrites() {
      const writes = async () => (await world.calls.list()).filter(({ write }) => write).map(({ action }) => action)
      const earlier = (await writes()).length
      return async () => (await writes()).slice(earlier)
    },
    async close() {
      await stack.stop()
      await world.close()
    },
  }
}

export type Bench = Awaited<ReturnType<typeof openBench>>

/** An account's request budget would be most of these tests' time. lib/engine/budget.test.ts holds the engine to it. */
export async function liftBudget(provider: string) {
  Object.assign(await loadDriver(provider), { budgetOf: () => ({ perSecond: 1_000_000, burst: 5_000_000 }) })
}

/** One bench for all the tests of a file, with its cloud put right after each. Its fields are there from the first test on. */
export function sharedBench<Opened extends Pick<Bench, 'world' | 'close'>>(
  provider: string,
  open: () => Promise<Opened>,
): Opened {
  const bench = {} as Opened
  beforeAll(async () => {
    await liftBudget(provider)
    Object.assign(bench, await open())
  })
  afterEach(async () => {
    await bench.world.calls.clearFaults()
    await bench.world.controls.setStockOut({ zones: [] })
  })
  afterAll(() => bench.close?.())
  return bench
}

export const sentences = (plan: Pick<PlanView, 'consequences'>): string =>
  plan.consequences.map(({ text }) => text).join(' ')
