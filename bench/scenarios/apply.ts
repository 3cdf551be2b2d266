import { CLUSTERS, poolsInTerraform, startGke, summarise, timeAndCount, ZONE } from '../kit/gke'
import { repeat, succeeded } from '../kit/measure'
import type { Bench } from '../kit/product'
import { compare, whole } from '../kit/report'

const OPERATION_MS = 1000

const poolsInYaml = (prefix: string) =>
  Array.from(
    { length: CLUSTERS },
    (_, index) => `kind: gke-node-pool
name: ${prefix}-${index}
spec: { cluster: bench-${index}, location: ${ZONE}, nodeCount: 3, nodeConfig: { machineType: e2-standard-2 } }
`,
  ).join('---\n')

export async function run(bench: Bench) {
  const gke = await startGke(bench, OPERATION_MS)
  const { product, terraform, account } = gke
  await gke.refresh()
  const apply = ['apply', '-f', '-', '--account', account.name, '--yes', '--wait']

  const samples = await repeat(bench.rounds, async (round) => {
    terraform.write('main.tf', poolsInTerraform(`theirs-${round}`, CLUSTERS))
    // A state of its own for each round, so that Terraform has nothing to refresh or destroy.
    const theirs = await timeAndCount(gke, () =>
      succeeded(terraform.run('apply', '-auto-approve', `-parallelism=${CLUSTERS}`, `-state=${round}.tfstate`)),
    )
    await gke.refresh()
    await gke.restBudget()
    const input = poolsInYaml(`ours-${round}`)
    return { theirs, ours: await timeAndCount(gke, () => succeeded(product.cli(apply, { input }))) }
  })
  const { ours, theirs } = summarise(samples)
  compare('apply 20 pools, against Terraform', ours.ms, theirs.ms)
  compare('the same, beyond the 1 s of the operations', ours.ms - OPERATION_MS, theirs.ms - OPERATION_MS, 0.5)
  compare('API calls', ours.calls, theirs.calls, undefined, whole)
}
