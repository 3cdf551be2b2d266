import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { runNodeyard } from '@/test/command'
import { makeScratchFolder, removeFolder } from '@/test/scratch'
import { startSandboxProcess, startServer } from '@/test/server'
import { labelledPoolsInTerraform, MANY_POOLS } from '../kit/gke'
import { medianTime, succeeded, timed } from '../kit/measure'
import { type Bench, type Product, startProduct } from '../kit/product'
import { compare, duration, report } from '../kit/report'

async function timeFiles({ rounds, defer }: Bench) {
  const folder = makeScratchFolder()
  defer(() => removeFolder(folder))
  const check = (pools: number) => {
    writeFileSync(path.join(folder, 'main.tf'), labelledPoolsInTerraform('pool', pools))
    return timed(() => succeeded(runNodeyard(['check', folder])))
  }
  report('nodeyard --help', duration(await medianTime(rounds, () => succeeded(runNodeyard(['--help'])))))
  const example = ['check', 'examples/gke-node-pool.yaml']
  report('nodeyard check, one file', duration(await medianTime(rounds, () => succeeded(runNodeyard(example)))))
  compare('nodeyard check, 1 MB of Terraform against 0.1', await check(MANY_POOLS), await check(MANY_POOLS / 10), 10)
}

async function timePool({ api, cli, drain }: Product, name: string, nodeCount: number) {
  const spec = { cluster: 'demo', nodeCount, nodeConfig: { machineType: 'e2-medium' } }
  const input = JSON.stringify({ kind: 'gke-node-pool', name, account: 'sandbox-gke', spec })
  const create = await timed(() => succeeded(cli(['apply', '-f', '-', '--yes', '--wait'], { input })))
  const [{ id }] = (await api('GET', `/pools?name=${name}`)).items
  return {
    create,
    plan: await timed(() => succeeded(cli(['plan', '-f', '-'], { input }))),
    show: await medianTime(5, () => drain(`/api/v1/pools/${id}`)),
    'list all nodes': await timed(() => succeeded(cli(['get', 'nodes', '--pool', name]))),
  }
}

export async function run(bench: Bench) {
  await timeFiles(bench)
  const sandbox = await startSandboxProcess({ operationMs: 0 })
  bench.defer(sandbox.stop)
  const product = await startProduct(bench, { sandbox })
  await timePool(product, 'warm-up', 1)
  const [small, large] = [await timePool(product, 'small', 33), await timePool(product, 'large', 333)]
  for (const name of Object.keys(large)) compare(`a pool of 999 nodes against 99: ${name}`, large[name], small[name])

  await product.process.stop()
  const restart = async () => bench.defer((await startServer({ dataDir: product.dataDir, env: product.env })).stop)
  report('nodeyard serve, until it answers', duration(await timed(restart)))
}
