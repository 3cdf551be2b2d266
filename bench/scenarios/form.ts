import { field, openCreateForm } from '@/e2e/pages'
import { startSandboxProcess } from '@/test/server'
import { openSession, startBrowser } from '../kit/browser'
import { median, repeat, timed } from '../kit/measure'
import { type Bench, startProduct } from '../kit/product'
import { duration, report } from '../kit/report'

const KEYS_PER_ROUND = 8

/** The largest form: a GKE node pool. */
export async function run(bench: Bench) {
  const sandbox = await startSandboxProcess()
  bench.defer(sandbox.stop)
  const product = await startProduct(bench, { sandbox })
  const { storageState } = await openSession(product)
  const page = await (await (await startBrowser(bench)).newContext({ storageState })).newPage()
  const opening = await repeat(bench.rounds, () =>
    timed(() => openCreateForm(page, 'sandbox-gke', 'gke-node-pool', product.url)),
  )
  report('open the form', duration(median(opening)))

  await field(page, 'Name').focus()
  const keys = await repeat(bench.rounds * KEYS_PER_ROUND, () =>
    timed(async () => {
      await page.keyboard.press('a')
      await page.evaluate('new Promise(requestAnimationFrame)')
    }),
  )
  report('a key, until the next frame', `median ${duration(median(keys))}, worst ${duration(Math.max(...keys))}`)
}
