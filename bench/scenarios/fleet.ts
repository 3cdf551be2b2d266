import path from 'node:path'
import { makeScratchFolder, removeFolder } from '@/test/scratch'
import { openSession } from '../kit/browser'
import { startFleet } from '../kit/fleet'
import { median, medianTime, quantile, repeat, succeeded, timed } from '../kit/measure'
import { type Bench, type Product, withCleanUp } from '../kit/product'
import { compare, duration, report, size, whole } from '../kit/report'
import { memoryOf, memoryOfEach } from '../kit/usage'

const CLIENTS = 8
const REQUESTS_PER_ROUND = 7

async function readsOf({ api }: Product) {
  const last = await api('GET', '/nodes?direction=desc')
  const [node] = last.items
  return {
    list: '/nodes',
    'a later page': `/nodes?cursor=${last.nextCursor}`,
    'filter by health': '/nodes?health=unhealthy',
    'filter by account': `/nodes?account=${node.account}`,
    'filter by zone': `/nodes?zone=${node.zone}`,
    'filter by cluster': `/nodes?cluster=${node.cluster.id}`,
    'filter by pool': `/nodes?pool=${node.resource.id}`,
    'sort by health': '/nodes?sort=health',
    'sort by zone': '/nodes?sort=zone',
    'search an address': `/nodes?q=${node.privateIps[0]}`,
    'search a name': `/nodes?q=${node.name}`,
    overview: '/overview',
    pools: '/pools',
    clusters: '/clusters',
  }
}

async function timeReads(product: Product, rounds: number) {
  const routes = Object.entries(await readsOf(product)).map(([name, route]) => [name, `/api/v1${route}`])
  const { headers } = await openSession(product)
  const broad = ['search a word of half the names', '/api/v1/nodes?q=workers']
  const pages = [
    ['page: Nodes', '/nodes'],
    ['page: Overview', '/'],
  ]
  const times: Record<string, number> = {}
  for (const [name, route] of [...routes, broad, ...pages])
    times[name] = await medianTime(rounds * REQUESTS_PER_ROUND, () => product.drain(route, headers))

  const client = (_: unknown, offset: number) =>
    repeat(rounds * routes.length, (turn) => timed(() => product.drain(routes[(turn + offset) % routes.length][1])))
  return { times, crowded: (await Promise.all(Array.from({ length: CLIENTS }, client))).flat() }
}

/** Once each, as these take seconds. */
async function timeBulk(product: Product, { defer }: Bench) {
  const folder = makeScratchFolder()
  defer(() => removeFolder(folder))
  const backup = ['backup', path.join(folder, 'fleet.backup'), '--data-dir', product.dataDir]
  return {
    metrics: await timed(() => product.drain('/api/v1/metrics')),
    'export nodes as CSV': await timed(() => product.drain('/api/v1/nodes.csv')),
    'export an Ansible inventory': await timed(() => product.drain('/api/v1/ansible-inventory')),
    'nodeyard export, Terraform': await timed(() => succeeded(product.cli(['export', '--format', 'terraform']))),
    'nodeyard backup': await timed(() => succeeded(product.cli(backup, { env: product.env }))),
  }
}

async function timeIdleSync({ api, sql }: Product) {
  const versions = 'select max(xmin::text::bigint) as newest from nodes'
  const [{ newest }] = await sql(versions)
  const { items } = await api('GET', '/accounts')
  const ms = await timed(() => Promise.all(items.map(({ id }) => api('POST', `/accounts/${id}/refresh`))))
  const [{ count }] = await sql(`select count(*) from nodes where xmin::text::bigint > ${newest}`)
  return { ms, written: Number(count) }
}

const measure = (outer: Bench, nodes: number) =>
  withCleanUp(outer, async (bench) => {
    const { product, peakMemory, ...sync } = await startFleet(bench, nodes)
    // Unmeasured, so that the smaller fleet does not also pay for a cold compiler.
    await timeReads(product, 2)
    const reads = await timeReads(product, bench.rounds)
    const memory = { each: memoryOfEach(product.process.pid), now: memoryOf(product.process.pid), peak: peakMemory() }
    return { ...sync, ...reads, memory, bulk: await timeBulk(product, bench), idle: await timeIdleSync(product) }
  })

export async function run(bench: Bench) {
  const small = await measure(bench, bench.nodes / 10)
  const large = await measure(bench, bench.nodes)
  console.log(`  ${whole(bench.nodes)} nodes against ${whole(bench.nodes / 10)}`)
  compare('first sync', large.syncMs, small.syncMs, 12)
  const meanwhile = `median ${duration(median(large.answers))}, worst ${duration(Math.max(...large.answers))}`
  report('the node list meanwhile', meanwhile)
  compare('a sync in which nothing changed', large.idle.ms, small.idle.ms)
  report('node rows that it wrote', whole(large.idle.written))
  for (const name of Object.keys(large.times)) compare(name, large.times[name], small.times[name], 2)
  compare(`${CLIENTS} clients, median`, median(large.crowded), median(small.crowded), 2)
  compare(`${CLIENTS} clients, 99th percentile`, quantile(large.crowded, 0.99), quantile(small.crowded, 0.99), 2)
  for (const name of Object.keys(large.bulk)) compare(name, large.bulk[name], small.bulk[name], 10)
  compare('memory after the reads', large.memory.now, small.memory.now, undefined, size)
  report('of which', large.memory.each.map(({ name, bytes }) => `${name} ${size(bytes)}`).join(', '))
  compare('memory at its peak until then', large.memory.peak, small.memory.peak, undefined, size)
}
