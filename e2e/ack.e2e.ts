import type { Page } from '@playwright/test'
import type { TestSandbox } from '@/test/server'
import { expect, test } from './fixtures'
import {
  applyPlan,
  button,
  choose,
  chooseAction,
  expectAccessible,
  field,
  findArgument,
  openCreateForm,
  readTable,
  reviewPlan,
  setSwitch,
  visit,
  watchConsole,
} from './pages'

const inventory = (sandbox: TestSandbox): Promise<{ type: string; id: string; name: string }[]> =>
  sandbox.admin('POST', '/controls/ack/inventory')

async function startCluster(page: Page, name: string) {
  await openCreateForm(page, 'sandbox-ack', 'ack-cluster')
  await field(page, 'Name').fill(name)
}

test('creates a cluster from nothing and deletes it, leaving nothing', async ({ page, sandbox, server }) => {
  const before = await inventory(sandbox)
  const noise = watchConsole(page, server.url)
  await startCluster(page, 'from-nothing')
  await field(page, 'Workers').fill('3')
  await reviewPlan(page)
  await expect(page.getByRole('main')).toContainText('0.196 USD an hour, so 0.588 USD for 3 nodes')
  expect(await inventory(sandbox)).toEqual(before)

  await applyPlan(page)
  for (const step of [
    'VPC from-nothing',
    'vSwitch from-nothing-03',
    'NAT gateway',
    'EIP',
    'SNAT entry',
    'cluster',
    'worker pool',
  ]) {
    await expect(page.getByRole('main')).toContainText(`Create ${step}`)
  }
  const made = (await inventory(sandbox)).filter(({ id }) => !before.some((item) => item.id === id))
  const thrice = (type: string) => [type, type, type]
  expect(made.map(({ type }) => type)).toEqual([
    ...['cluster', 'pool', ...thrice('instance'), 'vpc', ...thrice('vswitch')],
    ...['nat-gateway', 'eip', ...thrice('snat-entry'), 'security-group'],
  ])
  await expect.poll(() => readTable(page, 'Nodes')).toHaveLength(3)

  await page.getByRole('link', { name: 'Open the cluster' }).click()
  await chooseAction(page, 'Delete')
  await expect(page.getByRole('dialog')).toContainText('NAT gateway from-nothing')
  await applyPlan(page, { typed: 'from-nothing' })
  expect(await inventory(sandbox)).toEqual(before)
  expect((await server.api('GET', '/leftovers?account=sandbox-ack')).body.items).toEqual([])
  expect(noise).toEqual([])
})

test('after a failure part-way, retries from that step or cleans up', async ({ page, sandbox }) => {
  const before = await inventory(sandbox)
  for (const action of ['CreateNatGateway', 'CreateCluster']) {
    await sandbox.admin('POST', '/faults', { provider: 'ack', action, fault: 'denied' })
  }
  await startCluster(page, 'half-way')
  await reviewPlan(page)
  await applyPlan(page, { ending: 'failed' })
  await expect(page.getByRole('main')).toContainText('Alibaba refused CreateNatGateway')
  await expect.poll(() => readTable(page, 'Leftovers')).toHaveLength(4)

  // An order is for the nodes, which share the page.
  await visit(page, `${page.url()}?sort=zone&direction=desc`)
  await button(page, 'Retry').click()
  await expect(page.getByRole('main')).toContainText('Alibaba refused CreateCluster')
  await expect.poll(() => readTable(page, 'Leftovers')).toHaveLength(9)
  expect(await inventory(sandbox)).toHaveLength(before.length + 9)

  await button(page, 'Clean up').click()
  await applyPlan(page, { typed: 'half-way' })
  expect(await inventory(sandbox)).toEqual(before)
})

test('the address plan names both sides of an overlap, offers a free range and counts the room', async ({ page }) => {
  await startCluster(page, 'planned')
  const planner = page.getByRole('region', { name: 'Address plan' })
  await expect(planner).toContainText('Room for 256 nodes, with up to 253 pods on each.')
  const widthOf = async (label: string) =>
    (await planner.getByRole('listitem').filter({ hasText: label }).locator('[style]').boundingBox())?.width ?? 0
  expect((await widthOf('VPC')) / (await widthOf('vSwitch 1'))).toBeCloseTo(16, 0)

  await choose(page, 'Existing VPC', /demo/)
  await planner.getByRole('button', { name: 'Pods', exact: true }).click()
  await expect(field(page, 'Pod range')).toBeFocused()
  await field(page, 'Pod range').fill('172.17.0.0/22')
  await expect(planner).toContainText('Pods (172.17.0.0/22) overlaps Pods of cluster demo (172.16.0.0/14).')
  await expectAccessible(page)
  await button(page, 'Review plan').click()
  await expect(field(page, 'Pod range')).toHaveAccessibleDescription(/overlaps Pods of cluster demo/)

  await button(planner, 'Use 10.1.0.0/22 for Pods').click()
  await expect(field(page, 'Pod range')).toHaveValue('10.1.0.0/22')
  await field(page, 'Workers').fill('5')
  await button(page, 'Review plan').click()
  await expect(field(page, 'Workers')).toHaveAccessibleDescription(/has room for 4 nodes at a \/24 each, not for 5/)
  await findArgument(page, 'node_cidr_mask')
  await field(page, 'Node mask').fill('26')
  await expect(planner).toContainText('Room for 16 nodes, with up to 61 pods on each.')
  await reviewPlan(page)
})

test('creates a pool at the price shown, and removes one chosen node', async ({ page, sandbox }) => {
  await openCreateForm(page, 'sandbox-ack', 'ack-node-pool')
  await field(page, 'Name').fill('chosen')
  await choose(page, 'Cluster', /demo/)
  await button(page, 'Add to Instance types').click()
  await page.getByRole('button', { name: 'Compare types' }).click()
  await field(page, 'Name contains').fill('ecs.g7.large')
  await expect(page.getByRole('table', { name: 'Machine types' })).toContainText('99.28 USD a month')
  await button(page, 'Use ecs.g7.large').click()
  await field(page, 'Nodes').fill('3')
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('3 nodes, in 3 zones')
  await reviewPlan(page)
  await expect(page.getByRole('main')).toContainText("Alibaba's price for one ecs.g7.large with its disks is 0.136 USD")
  await applyPlan(page)

  await expect.poll(() => readTable(page, 'Nodes')).toHaveLength(3)
  const node = page
    .getByRole('table', { name: 'Nodes', exact: true })
    .getByRole('link', { name: /^cn-hongkong/ })
    .nth(1)
  const name = await node.innerText()
  await node.click()
  await button(page, 'Remove node').click()
  await applyPlan(page, { typed: 'chosen' })
  await expect.poll(() => readTable(page, 'Nodes')).toHaveLength(2)
  await expect(page.getByRole('table', { name: 'Nodes', exact: true })).not.toContainText(name)
  const pool = await sandbox.admin('POST', '/controls/ack/inspect', { pool: 'chosen' })
  expect(pool.scaling_group.desired_size).toBe(2)
})

test('creates a pool of an existing machine, once its disks are confirmed', async ({ page, sandbox }) => {
  await openCreateForm(page, 'sandbox-ack', 'ack-node-pool')
  await field(page, 'Name').fill('lent')
  await choose(page, 'Cluster', /demo/)
  await button(page, 'Add to Instance types').click()
  await page.getByRole('button', { name: 'Compare types' }).click()
  await button(page, 'Use ecs.g7.large').click()
  await findArgument(page, 'attach')
  await button(page, 'Add to Attached machines').click()
  await choose(page, 'Attached machines 1', /i-spare/)
  await setSwitch(page, 'Format a data disk when attaching', 'On')
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('1 node, 1 attached')
  await expect(field(page, 'Nodes')).not.toHaveAttribute('placeholder')
  await reviewPlan(page)
  await expect(page.getByRole('main')).toContainText('the system disk of spare (i-spare) and the data disk d-spare-1')
  await applyPlan(page, { typed: 'lent' })
  await expect.poll(() => readTable(page, 'Nodes')).toHaveLength(1)
  const machine = await sandbox.admin('POST', '/controls/ack/inspectMachine', { id: 'i-spare' })
  expect(machine).toMatchObject({ installs: 1, name: 'spare', dataDisks: [{ isFormatted: true }] })
})
