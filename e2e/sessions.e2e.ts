import { ADMIN, expect, test } from './fixtures'
import { button, expectAccessible, field } from './pages'

test.use({ signedIn: false })

for (const host of ['127.0.0.1', 'localhost']) {
  test(`signing in at ${host} leads back to the page asked for, and signing out ends the session`, async ({
    page,
    server,
  }) => {
    const origin = server.url.replace('127.0.0.1', host)
    await page.goto(`${origin}/nodes?health=unhealthy`)
    await field(page, 'E-mail').fill(ADMIN.email)
    await field(page, 'Password').fill(ADMIN.password)
    await button(page, 'Sign in').click()
    await expect(page).toHaveURL(`${origin}/nodes?health=unhealthy`)

    const cookies = await page.context().cookies()
    await button(page, 'Sign out').click()
    await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible()
    await page.context().addCookies(cookies)
    await page.goto(`${origin}/nodes`)
    await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible()
  })
}

test('a wrong password says so, and keeps the address', async ({ page }) => {
  await page.goto('/sign-in')
  await field(page, 'E-mail').fill(ADMIN.email)
  await field(page, 'Password').fill('not the password')
  await button(page, 'Sign in').click()
  await expect(page.getByRole('main').getByRole('alert')).toContainText('do not match')
  await expect(field(page, 'E-mail')).toHaveValue(ADMIN.email)
  await expectAccessible(page)
})
