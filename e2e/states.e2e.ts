import type { Route } from '@playwright/test'
import { accountNamed } from './clouds'
import { expect, test } from './fixtures'
import { button, expectAccessible, visit } from './pages'
import { joinAs } from './people'

const fail = (route: Route) => route.fulfill({ status: 503, json: { detail: 'The database is not answering.' } })

const EMPTY = {
  Clusters: 'No clusters',
  Pools: 'No pools',
  Nodes: 'No nodes',
  Operations: 'No operations yet',
  Import: 'You cannot do this',
  Accounts: 'No accounts',
  Overview: 'You have no role on any account yet',
}

test('with no account to see, each page says what belongs there', async ({ page, context, server }) => {
  await context.clearCookies()
  await joinAs(page, server, 'roleless@example.com', {})
  for (const [name, words] of Object.entries(EMPTY)) {
    await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click()
    await expect(page.getByRole('main').getByText(words, { exact: true })).toBeVisible()
  }
  await expectAccessible(page)
})

test('a list shows that it is loading, then why it failed, and tries again', async ({ page }) => {
  let answer: () => void
  const answering = new Promise<void>((resolve) => {
    answer = resolve
  })
  await page.route('**/api/v1/audit?*', (route) => answering.then(() => fail(route)).catch(() => {}))
  await visit(page, '/audit')
  await expect(page.getByRole('status').filter({ hasText: 'Loading…' })).toBeVisible()
  answer()
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/could not be loaded.*The database is not/)
  await expectAccessible(page)
  await page.route('**/api/v1/audit?*', (route) => route.continue())
  // A change elsewhere may have had the list ask again by now, and so the button may be gone.
  await button(page, 'Try again').evaluateAll((buttons) => buttons.map((each: HTMLElement) => each.click()))
  await expect(page.getByRole('table', { name: 'Audit entries' })).toBeVisible()
})

test('a page that cannot be refreshed says so, until it can', async ({ page, server }) => {
  const { id } = await accountNamed(server, 'sandbox-ack')
  const changeSomething = () => server.api('PATCH', `/accounts/${id}/guard-rails`, { nodeCeiling: null })
  await page.route('**/api/v1/overview', fail)
  await visit(page, '/')
  await changeSomething()
  const notice = page.getByRole('status').filter({ hasText: 'This page could not be refreshed' })
  await expect(notice).toContainText('The database is not answering.')
  await expect(page.getByRole('region', { name: 'Needs attention' })).toBeVisible()
  await expectAccessible(page)
  await page.unrouteAll()
  await changeSomething()
  await expect(notice).toBeHidden()
})
