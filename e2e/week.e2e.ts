import type { Page } from '@playwright/test'
import type { TestServer } from '@/test/server'
import { ADMIN, expect, signIn, test } from './fixtures'
import { applyPlan, button, chooseAction, field, findArgument, readTable, reviewPlan, visit } from './pages'
import { joinAs } from './people'
import { makePool, makeResource } from './pools'

const accountNamed = async (server: TestServer, name: string) =>
  (await server.api('GET', `/accounts?account=${name}`)).body.items[0]
const refresh = async (server: TestServer, name: string) =>
  server.api('POST', `/accounts/${(await accountNamed(server, name)).id}/refresh`)

async function planScale(page: Page, poolId: string, size: number) {
  await visit(page, `/pools/${poolId}`)
  await button(page, 'Scale').click()
  await page.getByRole('dialog').getByRole('textbox').fill(String(size))
  await reviewPlan(page)
}

test('the overview leads with an expired key, and says what ails each sick pool', async ({ page, server, sandbox }) => {
  const { settings } = (await sandbox.admin('GET', '/accounts')).find(({ provider }) => provider === 'gke')
  const { body: fifth } = await server.api('POST', '/accounts', { name: 'fifth', provider: 'gke', settings })
  await sandbox.admin('POST', '/controls/tke/setKeyRevoked', { revoked: true })
  try {
    await Promise.all([refresh(server, 'fifth'), refresh(server, 'sandbox-tke')])
    await visit(page, '/')
    const concerns = page.getByRole('region', { name: 'Needs attention' }).getByRole('listitem')
    await expect(concerns.first()).toContainText('cannot be read')
    await expect(concerns.filter({ hasText: 'sandbox-tke cannot be read' })).toContainText(/key|secret/i)
    // Other tests leave concerns of their own.
    const more = page.getByRole('button', { name: /^Show \d+ more/ })
    if (await more.isVisible()) await more.click()
    const [sick] = (await server.api('GET', '/nodes?account=fifth&health=unhealthy')).body.items
    await expect(concerns.filter({ hasText: 'fifth' }).filter({ hasText: sick.name })).toContainText(sick.reason)
  } finally {
    await sandbox.admin('POST', '/controls/tke/setKeyRevoked', { revoked: false })
    await refresh(server, 'sandbox-tke')
    await server.api('DELETE', `/accounts/${fifth.id}`)
  }
})

test('pools on three clouds go up for a launch and down to zero, past a stale plan', async ({ page, server }) => {
  const pools = await Promise.all([
    makePool(server, 'launch'),
    makeResource(server, 'yandex-node-group', 'launch', {
      cluster_id: 'demo',
      allocation_policy: { location: [{ zone: 'ru-central1-a' }] },
      scale_policy: { fixed_scale: { size: 1 } },
    }),
    makeResource(server, 'ack-node-pool', 'launch', {
      cluster_id: 'demo',
      instance_types: ['ecs.g7.xlarge'],
      desired_size: 1,
    }),
  ])
  const totals = async () =>
    (await server.api('GET', '/pools?name=launch&sort=account')).body.items.map(({ nodes }) => nodes.total)

  await planScale(page, pools[0].id, 3)
  const { body: theirs } = await server.api('POST', `/resources/${pools[0].id}/plans/scale`, { size: 2 })
  const { body: operation } = await server.api('POST', `/plans/${theirs.id}/apply`, {})
  await expect.poll(async () => (await server.api('GET', `/operations/${operation.id}`)).body.state).toBe('succeeded')
  await button(page, 'Apply').click()
  await expect(field(page, 'Nodes per zone')).toHaveValue('3')
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('changed')
  await reviewPlan(page)
  await applyPlan(page)
  for (const { id } of pools.slice(1)) {
    await planScale(page, id, 3)
    await applyPlan(page)
  }
  await expect.poll(totals).toEqual([3, 9, 3])

  for (const { id } of pools) {
    await planScale(page, id, 0)
    for (const confirmation of await page.getByRole('dialog').getByRole('checkbox').all()) await confirmation.check()
    await applyPlan(page, { typed: (await field(page, 'Type launch to confirm').isVisible()) ? 'launch' : '' })
  }
  await expect.poll(totals).toEqual([0, 0, 0])
})

test('a clone outlives a forgotten variable and a stock-out, with nothing retyped', async ({
  page,
  server,
  sandbox,
}) => {
  const [original] = (await server.api('GET', '/pools?account=sandbox-yandex&name=storefront')).body.items
  await visit(page, `/pools/${original.id}`)
  await chooseAction(page, 'Clone this pool')
  await field(page, 'Name').fill('second-front')
  await field(page, 'Node names').fill('front-{short_{instance.zone_id}}-{instance.index}')
  await findArgument(page, 'variables')
  await field(page, 'Variables 3 key').fill('short_ru-central1-c')
  await expect(page.getByText(/There is no variable short_ru-central1-d/).first()).toBeAttached()
  await field(page, 'Variables 3 key').fill('short_ru-central1-d')
  await reviewPlan(page)
  await expect(page.getByRole('region', { name: 'Arguments' })).toContainText('16 GiB')

  await sandbox.admin('POST', '/controls/yandex/setStockOut', { zones: ['ru-central1-d'] })
  try {
    await applyPlan(page, { ending: 'failed' })
    await expect(page.getByRole('main').getByRole('alert')).toContainText('ru-central1-d')
  } finally {
    await sandbox.admin('POST', '/controls/yandex/setStockOut', { zones: [] })
  }
  await button(page, 'Retry').click()
  await expect(page.getByRole('status').filter({ hasText: 'succeeded' })).toBeVisible()
  await expect
    .poll(async () => (await readTable(page, 'Nodes')).map((node) => node.Health))
    .toEqual(Array(6).fill('healthy'))
})

test('a change in the cloud’s console is noticed, accepted and exported', async ({ page, server, sandbox }) => {
  const pool = await makePool(server, 'nudged')
  await sandbox.admin('POST', '/controls/gke/resize', { pool: 'nudged', size: 2 })
  await refresh(server, 'sandbox-gke')
  await visit(page, `/pools/${pool.id}`)
  const drift = page.getByRole('region', { name: 'Changed outside Nodeyard' })
  await expect(drift.getByRole('definition')).toHaveText([/^1to2/])
  await button(page, 'Accept').click()
  await expect(drift).toBeHidden()
  await page.getByRole('tab', { name: 'Export' }).click()
  await page.getByRole('radio', { name: 'Terraform', exact: true }).check()
  await expect(page.getByRole('region', { name: 'Exported text' })).toContainText(/node_count += 2/)
})

test('tearing down an ACK cluster shows what still bills, and where to end it', async ({ page, server }) => {
  const cluster = await makeResource(server, 'ack-cluster', 'retired', {})
  await makeResource(server, 'ack-node-pool', 'paid-ahead', {
    cluster_id: 'retired',
    instance_types: ['ecs.g7.xlarge'],
    desired_size: 1,
    instance_charge_type: 'PrePaid',
  })
  await visit(page, `/clusters/${cluster.id}`)
  await chooseAction(page, 'Delete')
  await expect(page.getByRole('dialog')).toContainText(/1 prepaid machine/)
  await applyPlan(page, { typed: 'retired' })
  const machine = page.getByRole('table', { name: 'Leftovers' }).getByRole('row', { name: /^Prepaid machine/ })
  await expect(machine).toContainText('It is paid for until')
  const cleanUp = machine.getByRole('button', { name: /^Clean up/ })
  await expect(cleanUp).toBeDisabled()
  await expect(cleanUp).toHaveAccessibleDescription(/Use the ECS console/)
})

test('the audit log names who shrank a pool, after they have gone and the key has changed', async ({
  page,
  context,
  server,
  sandbox,
}) => {
  const pool = await makePool(server, 'shrunk', { nodeCount: 2 })
  const leaver = 'leaver@example.com'
  await context.clearCookies()
  await joinAs(page, server, leaver, { [pool.accountId]: 'operator' })
  await planScale(page, pool.id, 1)
  await applyPlan(page)

  await context.clearCookies()
  await signIn(context, server.url, ADMIN)
  await visit(page, '/team')
  await chooseAction(page, 'Remove', `Actions for ${leaver}`)
  await button(page, 'Remove').click()
  await expect(page.getByRole('table', { name: 'People' })).not.toContainText(leaver)

  // The emulator knows one key, so the new file holds that key in other spacing.
  const { settings } = (await sandbox.admin('GET', '/accounts')).find(({ provider }) => provider === 'gke')
  await visit(page, `/accounts/${pool.accountId}/edit`)
  await field(page, 'Service account key').fill(settings.credentials.replace('{', '{ '))
  await button(page, 'Save').click()
  await page.waitForURL(`**/accounts/${pool.accountId}`)
  await visit(page, `/audit?target=${pool.accountId}`)
  await expect(page.getByRole('row', { name: /account\.update/ }).first()).toContainText('changed: credentials')

  await visit(page, `/pools/${pool.id}`)
  await chooseAction(page, 'Audit trail')
  await expect(page.getByRole('row', { name: /plan\.apply/ }).filter({ hasText: 'nodeCount: 2 → 1' })).toContainText(
    leaver,
  )
})
