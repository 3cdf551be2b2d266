import { CLUSTERS, poolsInTerraform, startGke, summarise, timeAndCount } from '../kit/gke'
import { repeat, succeeded } from '../kit/measure'
import type { Bench } from '../kit/product'
import { compare, whole } from '../kit/report'

const POOLS = 200

export async function run(bench: Bench) {
  const gke = await startGke(bench, 0)
  const { product, terraform } = gke
  terraform.write('main.tf', poolsInTerraform('pool', POOLS))
  await succeeded(terraform.run('apply', '-auto-approve', `-parallelism=${CLUSTERS}`))
  const first = await timeAndCount(gke, gke.refresh)
  const { total } = await product.api('GET', '/pools?q=pool-')
  if (total !== POOLS) throw new Error(`Nodeyard sees ${total} of the ${POOLS} pools.`)

  const samples = await repeat(bench.rounds, async () => ({
    theirs: await timeAndCount(gke, () => succeeded(terraform.run('plan', '-detailed-exitcode'))),
    ours: await timeAndCount(gke, gke.refresh),
  }))
  const { ours, theirs } = summarise(samples)
  compare('refresh 200 pools, against terraform plan', ours.ms, theirs.ms, 0.1)
  compare('API calls', ours.calls, theirs.calls, 1, whole)
  compare('the first refresh, which stores the new pools', first.ms, theirs.ms)
}
