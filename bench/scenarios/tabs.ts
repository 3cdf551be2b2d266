import { setTimeout as delay } from 'node:timers/promises'
import { openSession } from '../kit/browser'
import { startFleet } from '../kit/fleet'
import type { Bench } from '../kit/product'
import { compare, report, whole } from '../kit/report'
import { cpuOf } from '../kit/usage'

const TABS = 50
/** The server holds a poll for this long when nothing changes. */
const HELD_MS = 25_000

/** Each tab is the loop that a page runs: it holds a poll, and would fetch its list again if the revision moved. */
export async function run(bench: Bench) {
  const { product } = await startFleet(bench, 1000)
  const { headers } = await openSession(product)
  const poll = async (query: string) => (await fetch(`${product.url}/api/v1/changes${query}`, { headers })).text()
  await poll('')
  await delay(1000)
  const { revision } = JSON.parse(await poll(''))

  const before = cpuOf(product.process.pid)
  const began = performance.now()
  const replies = await Promise.all(Array.from({ length: TABS }, () => poll(`?since=${revision}`)))
  const [heldMs, cpuMs] = [performance.now() - began, cpuOf(product.process.pid) - before]
  const woken = replies.filter((reply) => JSON.parse(reply).revision !== revision).length
  if (woken === 0 && heldMs < HELD_MS) throw new Error('The polls were not held.')
  report(`${TABS} tabs on an idle fleet`, `one reply of ${whole(replies[0].length)} bytes each, ${woken} woken`)
  compare('processor time of all processes meanwhile', cpuMs, heldMs)
}
