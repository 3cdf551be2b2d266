import { countWrites, refresh } from '../clouds'
import { expect, test } from '../fixtures'
import { applyPlan, button, expectAccessible, visit } from '../pages'
import { makePool } from '../pools'

test('a change in the cloud’s console is noticed, accepted and exported, and the next one reverted', async ({
  page,
  server,
  sandbox,
}) => {
  const pool = await makePool(server, 'nudged')
  async function resizeInConsole(size: number) {
    await sandbox.admin('POST', '/controls/gke/resize', { pool: 'nudged', size })
    await refresh(server, 'sandbox-gke')
  }
  const writesBefore = await countWrites(sandbox)
  await resizeInConsole(2)
  await visit(page, `/pools/${pool.id}`)
  const drift = page.getByRole('region', { name: 'Changed outside Nodeyard' })
  await expect(drift.getByRole('definition')).toHaveText([/^1to2/])
  await expectAccessible(page)
  await button(page, 'Accept').click()
  await expect(drift).toBeHidden()
  await page.getByRole('tab', { name: 'Export' }).click()
  await page.getByRole('radio', { name: 'Terraform', exact: true }).check()
  await expect(page.getByRole('region', { name: 'Exported text' })).toContainText(/node_count += 2/)
  expect(await countWrites(sandbox)).toBe(writesBefore)

  await resizeInConsole(1)
  await button(page, 'Revert').click()
  await expect(page.getByRole('region', { name: 'Changes' }).getByRole('definition')).toHaveText([/^1to2/])
  await applyPlan(page)
  expect((await server.api('GET', `/pools/${pool.id}`)).body).toMatchObject({ drifted: false, nodes: { total: 6 } })
})
