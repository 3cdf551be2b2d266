import { countWrites, gkeSettings, refresh } from '../clouds'
import { expect, signIn, test } from '../fixtures'
import { button, choose, expectAccessible, field, findArgument, readTable, visit } from '../pages'
import { joinAs } from '../people'
import { makePool } from '../pools'

test.use({ signedIn: false })
test.afterEach(({ sandbox }) => sandbox.admin('DELETE', '/faults'))

test('a machine type and a version change with a second person’s approval, through a restart', async ({
  page,
  browser,
  ownServer,
  sandbox,
}) => {
  const server = await ownServer()
  const { url } = server
  await server.api('POST', '/accounts', { name: 'sandbox-gke', provider: 'gke', settings: await gkeSettings(sandbox) })
  await refresh(server, 'sandbox-gke')
  const pool = await makePool(server, 'outgrown', { version: '1.33', nodeConfig: { machineType: 'e2-small' } })
  const rails = await server.api('PATCH', `/accounts/${pool.accountId}/guard-rails`, { requiresApproval: true })
  expect(rails.status).toBe(200)
  const writesBefore = await countWrites(sandbox)

  await joinAs(page, server, 'author@example.com', { [pool.accountId]: 'editor' })
  await visit(page, `${url}/pools/${pool.id}/edit`)
  await choose(page, 'Machine type', /^e2-standard-4/)
  await findArgument(page, 'version')
  await field(page, 'Kubernetes version').fill('1.34')
  await page.keyboard.press('Escape')
  await button(page, 'Review plan').click()
  await expect(page.getByRole('region', { name: 'Steps' }).getByRole('listitem')).toHaveCount(2)
  await button(page, 'Ask for approval').click()
  await expect(page.getByText('A second person must approve this plan')).toBeVisible()

  const approver = await (await browser.newContext()).newPage()
  await signIn(approver.context(), url)
  await visit(approver, url)
  await expectAccessible(approver)
  await approver
    .getByRole('table', { name: 'Plans that wait for someone' })
    .getByRole('link', { name: /outgrown/ })
    .click()
  await expect(approver.getByRole('region', { name: 'Changes' })).toContainText(/e2-smalltoe2-standard-4/)
  await expectAccessible(approver)
  await button(approver, 'Approve').click()
  await button(approver.getByRole('dialog'), 'Approve').click()
  await expect(page.getByText('approved this plan')).toBeVisible()
  await approver.context().close()

  // The cloud takes the first write, and turns the second away until the server has stopped.
  await sandbox.admin('POST', '/faults', { provider: 'gke', write: true, fault: 'busy', skip: 1, times: 1000 })
  expect(await countWrites(sandbox)).toBe(writesBefore)
  await button(page, 'Apply').click()
  const steps = page.getByRole('list', { name: 'Steps' }).getByRole('listitem')
  await expect(steps.first()).toContainText('Done')
  let loads = 0
  page.on('load', () => loads++)
  expect((await server.process.stop()).status).toBe(0)
  await expect(page.getByText('Nodeyard is not answering')).toBeVisible()
  await expect(steps.last()).not.toContainText('Done')
  await expectAccessible(page)

  await sandbox.admin('DELETE', '/faults')
  const writesAtStop = await countWrites(sandbox)
  await ownServer({ dataDir: server.dataDir, args: ['--port', new URL(url).port] })
  await expect(page.getByRole('status').filter({ hasText: 'succeeded' })).toBeVisible({ timeout: 120_000 })
  await expect(page.getByText('Nodeyard is not answering')).toBeHidden()
  await expect
    .poll(() => readTable(page, 'Nodes'))
    .toMatchObject(Array(3).fill({ Health: 'healthy', Machine: 'e2-standard-4' }))
  expect((await sandbox.admin('POST', '/controls/gke/inspect', { pool: 'outgrown' })).version).toMatch(/^1\.34\./)
  expect([await countWrites(sandbox), loads]).toEqual([writesAtStop + 1, 0])
})
