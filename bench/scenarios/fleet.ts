import path from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { CloudCall, Driver } from '@/lib/core/driver'
import { loadDriver } from '@/lib/providers/drivers'
import { spawnNodeyard } from '@/test/command'
import { startDatabase } from '@/test/database'
import { makeScratchFolder, removeFolder } from '@/test/scratch'
import type { TestSandbox } from '@/test/server'
import { startFleet } from '../kit/fleet'
import { CLIENTS, preparePages, timeOverviewAfterChange, timeReads, timeStaleSort } from '../kit/fleet-reads'
import { median, quantile, repeat, succeeded, timed } from '../kit/measure'
import { type Bench, type Product, withCleanUp } from '../kit/product'
import { compare, duration, report, size, whole } from '../kit/report'
import type { MemoryWatch } from '../kit/usage'

const MAX_MEMORY_BYTES = 1e9
const MAX_SEARCH_MS = 100
const MAX_P99_MS = 50

/** A command that runs on the server's machine, and so counts towards its memory. */
function timeLocal(memory: MemoryWatch, args: string[], env: Record<string, string | undefined>) {
  return timed(() => {
    const command = spawnNodeyard(args, { env })
    memory.include(command.pid)
    return succeeded(command.ended)
  })
}

/** Once each, as these take seconds. */
async function timeExports(product: Product, memory: MemoryWatch, backup: string) {
  return {
    metrics: await timed(() => product.drain('/api/v1/metrics')),
    'export nodes as CSV': await timed(() => product.drain('/api/v1/nodes.csv')),
    'export an Ansible inventory': await timed(() => product.drain('/api/v1/ansible-inventory')),
    'nodeyard export, Terraform': await timed(() => succeeded(product.cli(['export', '--format', 'terraform']))),
    'nodeyard backup': await timeLocal(memory, ['backup', backup, '--data-dir', product.dataDir], product.env),
  }
}

async function timeRestore({ database, defer }: Bench, product: Product, memory: MemoryWatch, backup: string) {
  const args = ['restore', backup, '--data-dir', path.join(path.dirname(backup), 'restored')]
  if (database === 'embedded')
    return timeLocal(memory, [...args, '--key-file', path.join(product.dataDir, 'secret.key')], {})
  const empty = await startDatabase(database, { migrated: false })
  defer(empty.stop)
  return timeLocal(memory, args, { ...product.env, DATABASE_URL: empty.url })
}

/** The worker's own listings draw on the same quotas, so a sync beside one of them would be timed with it. */
async function putOffListings({ sql }: Product) {
  const listings = `from graphile_worker.jobs where task_identifier = 'sync'`
  for (let isListing = true; isListing; await delay(250)) {
    await sql(
      `select graphile_worker.reschedule_jobs(array(select id ${listings}), run_at := now() + interval '1 minute')`,
    )
    isListing =
      (await sql(`select ${listings} and (locked_at is not null or run_at < now() + interval '50 s')`)).length > 0
  }
}

async function timeIdleSync(product: Product) {
  const { api, sql } = product
  await putOffListings(product)
  const versions = 'select max(xmin::text::bigint) as newest from nodes'
  const [{ newest }] = await sql(versions)
  const { items } = await api('GET', '/accounts')
  const ms = await timed(() => Promise.all(items.map(({ id }) => api('POST', `/accounts/${id}/refresh`))))
  const [{ count }] = await sql(`select count(*) from nodes where xmin::text::bigint > ${newest}`)
  return { ms, written: Number(count) }
}

/** Allows in every second the most that a budget allows in any one. For TKE that is just the vendor's limit. */
function withinQuotas({ budgetOf }: Driver) {
  const freeAt = new Map<string | undefined, number>()
  return async (call: CloudCall) => {
    const { name, perSecond, burst } = budgetOf(call)
    const turn = Math.max(freeAt.get(name) ?? 0, performance.now())
    freeAt.set(name, turn + 1000 / (perSecond + burst))
    await delay(turn - performance.now())
  }
}

/** The drivers' listings through the SDKs, with nothing compared or stored. The first round warms them up. */
async function timeFetching(sandbox: TestSandbox) {
  const published = await sandbox.admin('GET', '/accounts')
  const connections = await Promise.all(
    published.map(async ({ provider, settings }) => {
      const driver = await loadDriver(provider)
      return driver.connect(settings, { beforeCall: withinQuotas(driver) })
    }),
  )
  const [, ms] = await repeat(2, () => timed(() => Promise.all(connections.map((connection) => connection.list()))))
  await Promise.all(connections.map((connection) => connection.close()))
  return ms
}

const measure = (outer: Bench, nodes: number) =>
  withCleanUp(outer, async (bench) => {
    const folder = makeScratchFolder()
    bench.defer(() => removeFolder(folder))
    const backup = path.join(folder, 'fleet.backup')
    const { product, sandbox, memory, ...sync } = await startFleet(bench, nodes)
    const pages = await preparePages(product)
    // Unmeasured, so that the smaller fleet does not also pay for a cold compiler.
    await timeReads(product, pages, 2)
    const { times, searches, crowded } = await timeReads(product, pages, bench.rounds)
    times['overview, just after a change'] = await timeOverviewAfterChange(product, bench.rounds)
    const peaks = { 'sync and reads': memory.takePeak() }
    const bulk = await timeExports(product, memory, backup)
    peaks['exports and backup'] = memory.takePeak()
    const idle = await timeIdleSync(product)
    peaks['a refresh of every account'] = memory.takePeak()
    const fetchMs = await timeFetching(sandbox)
    times['sort by health, a quarter stale'] = await timeStaleSort(product, sandbox, bench.rounds)
    await Promise.all([product.process.stop(), sandbox.stop()])
    memory.takePeak()
    bulk['nodeyard restore'] = await timeRestore(bench, product, memory, backup)
    peaks.restore = memory.takePeak()
    return { ...sync, times, searches, crowded, bulk, idle, fetchMs, peaks }
  })

export async function run(bench: Bench) {
  const small = await measure(bench, bench.nodes / 10)
  const large = await measure(bench, bench.nodes)
  console.log(`  ${whole(bench.nodes)} nodes against ${whole(bench.nodes / 10)}`)
  compare('first sync', large.syncMs, small.syncMs, 12)
  const meanwhile = `median ${duration(median(large.answers))}, worst ${duration(Math.max(...large.answers))}`
  report('the node list meanwhile', meanwhile)
  compare('a sync in which nothing changed', large.idle.ms, small.idle.ms)
  compare('  against the drivers’ listings alone', large.idle.ms, large.fetchMs, 1.5)
  report('node rows that it wrote', whole(large.idle.written))
  for (const name of Object.keys(large.times)) compare(name, large.times[name], small.times[name], 2)
  for (const [name, { page, rest }] of Object.entries(large.searches)) {
    compare(`page: ${name}`, page, MAX_SEARCH_MS, 1)
    compare('  by REST, with the exact total', rest, small.searches[name].rest)
  }
  compare(`${CLIENTS} clients, median`, median(large.crowded), median(small.crowded), 2)
  compare(`${CLIENTS} clients, 99th percentile`, quantile(large.crowded, 0.99), quantile(small.crowded, 0.99), 2)
  compare('  against its limit', quantile(large.crowded, 0.99), MAX_P99_MS, 1)
  for (const name of Object.keys(large.bulk)) compare(name, large.bulk[name], small.bulk[name], 10)
  for (const [work, peak] of Object.entries(large.peaks)) {
    compare(`peak memory in ${work}`, peak.bytes, MAX_MEMORY_BYTES, 1, size)
    report('  of which', peak.each.map(({ name, bytes }) => `${name} ${size(bytes)}`).join(', '))
  }
}
