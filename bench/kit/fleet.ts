import { setTimeout as delay } from 'node:timers/promises'
import { startSandboxProcess } from '@/test/server'
import { timed } from './measure'
import { type Bench, startProduct } from './product'
import { watchMemory } from './usage'

const SYNC_DEADLINE_MS = 20 * 60_000

/** A server that has just read this many further nodes, spread over the four clouds, for the first time. */
export async function startFleet(bench: Bench, nodes: number) {
  const sandbox = await startSandboxProcess({ nodes })
  bench.defer(sandbox.stop)
  const product = await startProduct(bench)
  const memory = watchMemory(product.process.pid)
  bench.defer(memory.stop)
  const published = await sandbox.admin('GET', '/accounts')

  const answers: number[] = []
  const syncMs = await timed(async () => {
    await Promise.all(published.map((account) => product.api('POST', '/accounts', account)))
    for (const deadline = Date.now() + SYNC_DEADLINE_MS; Date.now() < deadline; await delay(250)) {
      answers.push(await timed(() => product.drain('/api/v1/nodes')))
      const accounts = await product.sql('select listed_at, failure, gaps from accounts')
      const troubled = accounts.find(({ failure, gaps }) => failure || gaps.length > 0)
      if (troubled) throw new Error(`An account was not read in full: ${JSON.stringify(troubled)}`)
      if (accounts.every((account) => account.listed_at)) return
    }
    throw new Error('The first sync did not end.')
  })
  const { total } = await product.api('GET', '/nodes')
  if (total < nodes) throw new Error(`Only ${total} of ${nodes} nodes arrived.`)
  // Both databases do this by themselves within a minute.
  await product.sql('vacuum analyze')
  return { product, sandbox, syncMs, answers, memory }
}
