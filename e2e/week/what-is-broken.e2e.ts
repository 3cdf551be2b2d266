import { expireGkeKey, gkeSettings, refresh } from '../clouds'
import { expect, test } from '../fixtures'
import { expectAccessible, field, visit, watchConsole } from '../pages'

test('across five accounts, the overview leads with an expired key and says what ails each sick pool', async ({
  page,
  server,
  sandbox,
}) => {
  const noise = watchConsole(page, server.url)
  const key = await sandbox.admin('POST', '/controls/gke/createKey')
  const settings = { ...(await gkeSettings(sandbox)), credentials: key.credentials }
  const { body: fifth } = await server.api('POST', '/accounts', { name: 'fifth', provider: 'gke', settings })
  try {
    expect((await refresh(server, 'fifth')).body.status).toBe('fresh')
    await expireGkeKey(sandbox, key)
    await refresh(server, 'fifth')

    await visit(page, '/')
    await expect(page.getByRole('region', { name: 'Accounts' }).getByRole('listitem')).toHaveText([
      /^fifth.*stale$/,
      ...Array(4).fill(/^sandbox-.*fresh$/),
    ])
    const concerns = page.getByRole('region', { name: 'Needs attention' }).getByRole('listitem')
    await expect(concerns.first()).toContainText(/fifth cannot be read.*may have expired/)
    await expectAccessible(page)
    // Other tests leave concerns of their own.
    const more = page.getByRole('button', { name: /^Show \d+ more/ })
    if (await more.isVisible()) await more.click()
    const sick = (await server.api('GET', '/nodes?health=unhealthy')).body.items
    expect(new Set(sick.map(({ account }) => account)).size).toBe(4)
    const map = page.getByRole('region', { name: 'Health by pool and zone' }).getByRole('listitem')
    for (const { name, reason, account, resource } of sick) {
      await expect(concerns.filter({ hasText: account }).filter({ hasText: name })).toContainText(reason)
      await expect(map.filter({ hasText: account }).filter({ hasText: resource.name })).toContainText('degraded')
    }

    await concerns.first().click()
    await expect(page.getByText('This account cannot be read')).toBeVisible()
    await expectAccessible(page)
    await page.getByRole('link', { name: 'Replace the credentials' }).click()
    await expect(field(page, 'Service account key')).toBeVisible()
    expect(noise).toEqual([])
  } finally {
    await server.api('DELETE', `/accounts/${fifth.id}`)
  }
})
