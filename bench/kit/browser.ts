import { chromium, request } from '@playwright/test'
import { signIn } from '@/e2e/fixtures'
import config from '@/playwright.config'
import type { Bench, Product } from './product'

export async function startBrowser({ defer }: Bench) {
  const browser = await chromium.launch(config.use?.launchOptions)
  defer(() => browser.close())
  return browser
}

/** The cookies of a signed-in admin, for browsers and for plain requests. */
export async function openSession({ url }: Product) {
  const client = await request.newContext()
  await signIn({ request: client } as Parameters<typeof signIn>[0], url)
  const storageState = await client.storageState()
  await client.dispose()
  const cookie = storageState.cookies.map(({ name, value }) => `${name}=${value}`).join('; ')
  return { storageState, headers: { cookie } }
}
