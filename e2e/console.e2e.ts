import { countWrites } from './clouds'
import { expect, test } from './fixtures'
import { button, expectAccessible, field, PHONE, readTable, visit } from './pages'

test('the search box finds a node by its address, from the keyboard alone', async ({ page, server }) => {
  const [node] = (await server.api('GET', '/nodes?account=sandbox-gke&health=unhealthy')).body.items
  await visit(page, '/')
  await page.keyboard.press('Control+k')
  await field(page, 'Search nodes, pools and clusters').fill(node.privateIps[0])
  await expect(page.getByRole('option').first()).toContainText(node.name)
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('heading', { name: node.name })).toBeVisible()
  await expect(page.getByRole('main').getByRole('alert')).toHaveText(node.reason)
})

test('filters, order and the theme outlive a reload', async ({ page }) => {
  const names = async () => (await readTable(page, 'Nodes')).map((node) => node.Name)
  await visit(page, '/nodes')
  await field(page, 'Account').selectOption('sandbox-gke')
  await page.getByRole('searchbox').fill('notebooks')
  await expect.poll(names).toEqual([expect.stringContaining('notebooks'), expect.stringContaining('notebooks')])
  const descending = (await names()).toReversed()
  await page.getByRole('columnheader').getByRole('link', { name: 'Name' }).click()
  await expect.poll(names).toEqual(descending)
  await page.getByRole('radio', { name: 'Dark' }).check()

  await page.reload()
  expect(await names()).toEqual(descending)
  await expect(page.getByRole('searchbox')).toHaveValue('notebooks')
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark')
})

test('a phone can sort a list, and Pools has the lone instances too', async ({ page }) => {
  const names = async () => (await readTable(page, 'Pools')).map((pool) => pool.Name)
  await page.setViewportSize(PHONE)
  await visit(page, '/pools?account=sandbox-tke')
  const ascending = await names()
  expect(ascending).toContainEqual(expect.stringContaining('ingress-1'))
  await field(page, 'Order of Pools').selectOption('Name, descending')
  await expect.poll(names).toEqual(ascending.toReversed())
})

test('a bad filter is an error, not an empty list, and an unknown id is not found', async ({ page }) => {
  await visit(page, '/nodes?health=splendid')
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Must be unhealthy')
  await button(page, 'Clear filters').click()
  await expect(page.getByRole('table', { name: 'Nodes' })).toBeVisible()
  await page.goto(`/pools/${crypto.randomUUID()}`)
  await expect(page.getByRole('heading', { name: 'Not found' })).toBeVisible()
  await expectAccessible(page)
  expect((await page.goto('/nodes/%ff'))?.status()).toBe(404)
  await expect(page.getByRole('heading', { name: 'There is no such page' })).toBeVisible()
  await expectAccessible(page)
})

test('a discovered pool cannot be changed until it is adopted, and neither step writes', async ({ page, sandbox }) => {
  const writesBefore = await countWrites(sandbox)
  await visit(page, '/pools?account=sandbox-gke')
  await page.getByRole('link', { name: 'training' }).click()
  await expect(button(page, 'Scale')).toBeDisabled()
  await expect(button(page, 'Scale')).toHaveAccessibleDescription(/Adopt it first/)
  await button(page, 'Adopt').click()
  await expect(button(page, 'Scale')).toBeEnabled()

  await button(page, 'More actions').click()
  await page.getByRole('menuitem', { name: 'Stop managing' }).click()
  await button(page, 'Stop managing').click()
  await expect(button(page, 'Adopt')).toBeVisible()
  expect(await countWrites(sandbox)).toBe(writesBefore)
})

test.describe('west of Greenwich', () => {
  test.use({ timezoneId: 'Pacific/Honolulu' })

  test('the cost chart names its days as they were summed, in UTC', async ({ page }) => {
    const history = {
      days: ['2027-01-03', '2027-01-04'],
      series: [{ key: 'shop', account: 'shop', currency: 'USD', monthly: [10, 20] }],
    }
    await page.route('**/api/v1/cost-history*', (route) => route.fulfill({ json: history }))
    await visit(page, '/cost')
    await expect(page.getByRole('figure').filter({ hasText: 'USD a month' })).toContainText(/USD a month\s*4 Jan[^,]/)
  })
})
