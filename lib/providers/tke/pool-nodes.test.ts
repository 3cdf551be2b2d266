import { expect, test } from 'vitest'
import { driverOf } from '@/lib/core/kind-driver'
import { retryOperation } from '@/lib/services/operations/retry'
import { planCleanUp } from '@/lib/services/plans/clean-up'
import { planVerb } from '@/lib/services/plans/verb'
import { benchForFile } from '@/test/providers/tke/bench'
import { pool } from '@/test/providers/tke/specs'
import { nativeMachinePart } from './steps/leftovers'

const KIND = 'tke-node-pool'
const b = benchForFile()

test('Replace works on an autoscaled pool whose minimum is its maximum, and a retry finishes it', async () => {
  const bounds = { min_size: 2, max_size: 2, enable_auto_scale: true }
  const id = await b.create(KIND, 'pinned', pool(2, bounds))
  const [broken, other] = await b.nodes(id)
  b.calls.fail({ action: 'ModifyNodePoolDesiredCapacityAboutAsg', fault: 'denied' })
  const operation = await b.run(await planVerb(b.admin, id, { verb: 'replace', nodes: [broken.id] }))
  expect(operation.state).toBe('failed')
  await retryOperation(b.admin, operation.id)
  expect(await b.settled(operation.id)).toMatchObject({ state: 'succeeded' })
  expect(await b.get(id)).toMatchObject({ spec: bounds, drift: [], nodes: { healthy: 2 } })
  expect([b.exists(broken.cloudId), b.exists(other.cloudId)]).toEqual([false, true])
})

test('growing back leaves a pool alone that an autoscaler has made larger', async () => {
  const ref = { scope: 'cls-demo0001', cloudId: 'np-demo0001' }
  const context = {
    ref,
    input: { machineIds: [], diskIds: [], destroy: true, size: 2, atLeast: true },
    startedAt: Date.now(),
  }
  const step = b.connect().steps['resize-pool']
  const { handle } = await step.start(context)
  expect(await step.poll(context, handle)).toEqual({ state: 'done' })
  expect(b.controls.inspect({ pool: 'general' }).DesiredNodesNum).toBe(3)
})

test('a shrink removes exactly the picked nodes, also from a pool that is short of some', async () => {
  const { cloudId } = await b.get(await b.create(KIND, 'short', pool(3, { retry_policy: 'NO_RETRY' })))
  b.controls.setStockOut({ zones: ['ap-guangzhou-3', 'ap-guangzhou-4', 'ap-guangzhou-6'] })
  b.controls.resize({ pool: cloudId, size: 5 })
  b.controls.setStockOut({ zones: [] })

  const connection = b.connect()
  const driver = driverOf(connection, KIND)
  const observed = await driver.read({ kind: KIND, scope: 'cls-demo0001', cloudName: 'short', cloudId })
  const [oldest, middle, newest] = observed.nodes
  const { steps, effects } = await driver.plan.update({
    ...{ ref: observed, observed, before: observed.spec, changes: [] },
    after: { ...observed.spec, desired_capacity: 2, max_size: 2 },
    pickNodes: async ({ among, count }) => among.slice(1, 1 + count),
  })
  expect(effects.nodes).toMatchObject([{ fate: 'deleted', pickedBy: 'nodeyard', nodes: [{ cloudId: middle.cloudId }] }])
  expect(steps.map(({ leaves }) => leaves.nodes)).toEqual([3, 2, 2])
  for (const { type, input } of steps) {
    const context = { ref: observed, input, startedAt: Date.now() }
    const { handle } = await connection.steps[type].start(context)
    await expect
      .poll(async () => (await connection.steps[type].poll(context, handle)).state, { timeout: 20_000 })
      .toBe('done')
  }
  expect(await driver.read(observed)).toMatchObject({ wantedNodes: 2, spec: { max_size: 2 }, nodes: [oldest, newest] })
})

test('a prepaid native machine that leaves its pool is a leftover', async () => {
  b.controls.setPrepaid({ pool: 'checkout' })
  const id = await b.adopt('checkout')
  const [node] = await b.nodes(id)
  await b.succeed(await planVerb(b.admin, id, { verb: 'remove-node', nodes: [node.id] }))
  await b.refresh()
  const [leftover] = await b.leftovers(id)
  expect(leftover).toMatchObject({ cloudId: node.cloudId, note: expect.stringMatching(/paid until \d{4}-/) })
  const expired = { type: leftover.type, cloudId: node.cloudId, detail: { paidUntil: '2020-01-01' } }
  expect(await b.connect().presentParts([expired])).toEqual([])
  const renewing = nativeMachinePart(node.cloudId, { ExpiredTime: '2020-01-01', RenewFlag: 'NOTIFY_AND_AUTO_RENEW' })
  expect(await b.connect().presentParts([renewing])).toEqual([node.cloudId])

  const [plan, writes] = [await planCleanUp(b.admin, id), await b.watchWrites()]
  expect(plan).toMatchObject({ confirmations: [], steps: [{ title: expect.stringMatching(/^Stop listing/) }] })
  await b.succeed(plan)
  expect([await b.leftovers(id), await writes()]).toEqual([[], []])
})
