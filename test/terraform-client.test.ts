import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { promisify } from 'node:util'
import { describe, expect, it, onTestFinished } from 'vitest'
import { findProgram } from '../scripts/needs.mjs'
import { NODEYARD, spawnNodeyard } from './command'
import { has } from './needs'
import { ADMIN, startServer } from './server'
import { openTerraform } from './terraform'

const POOL = `resource "google_container_node_pool" "batch" {
  name       = "from-terraform"
  cluster    = "demo"
  location   = "us-central1"
  node_count = 1

  node_config {
    machine_type = "e2-standard-2"
    disk_size_gb = 50
    spot         = true
    oauth_scopes = ["https://www.googleapis.com/auth/cloud-platform"]
    labels       = { team = "data" }
    taint {
      key    = "dedicated"
      value  = "batch"
      effect = "NO_SCHEDULE"
    }
  }
}
`

/** A network namespace with loopback alone. Answers the words that run a command inside it. */
async function openNamespace() {
  const holder = spawn('unshare', ['-rn', 'sh', '-c', '"$0" link set lo up && echo && exec cat', findProgram('ip')])
  onTestFinished(() => void holder.stdin.end())
  await once(holder.stdout, 'data')
  return ['nsenter', '--target', String(holder.pid), '--user', '--net', '--preserve-credentials']
}

/** `fetch` from inside the namespace. */
async function request([program, ...enter], method, url, body?) {
  const options = {
    method,
    headers: { authorization: `Bearer ${ADMIN.token}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  }
  const script = 'fetch(...JSON.parse(process.argv[1])).then((reply) => reply.text()).then(console.log)'
  const args = [...enter, process.execPath, '-e', script, JSON.stringify([url, options])]
  return JSON.parse((await promisify(execFile)(program, args)).stdout)
}

describe.skipIf(!has('terraform'))('real Terraform, as a second client of the sandbox', () => {
  it('creates a pool that Nodeyard adopts with no write and scales, and then sees exactly that change', async () => {
    const enter = await openNamespace()
    const command = [...enter, ...NODEYARD]
    const sandbox = spawnNodeyard(['sandbox', '--operation-ms', '200'], { command })
    onTestFinished(async () => void (await sandbox.stop()))
    const [, url] = await sandbox.printed(/The sandbox is running at (\S+)/)
    const server = await startServer({ command, sandbox: { url } })
    onTestFinished(server.stop)
    const api = (method, route, body?) => request(enter, method, `${server.url}/api/v1${route}`, body)
    const writes = async () =>
      (await request(enter, 'GET', `${url}/_sandbox/calls`)).filter(({ write }) => write).map(({ action }) => action)

    const terraform = openTerraform({ enter, host: new URL(url).host })
    onTestFinished(terraform.remove)
    async function succeed(...args) {
      const { status, stdout, stderr } = await terraform.run(...args)
      expect(status, stdout + stderr).toBe(0)
      return stdout
    }
    terraform.write('main.tf', terraform.googleProvider + POOL)
    await succeed('init')
    await succeed('apply', '-auto-approve')
    await succeed('plan', '-detailed-exitcode')

    const account = (await api('GET', '/accounts')).items.find(({ name }) => name === 'sandbox-gke')
    await api('POST', `/accounts/${account.id}/refresh`)
    const [pool] = (await api('GET', '/pools?name=from-terraform')).items
    expect(pool).toMatchObject({ managed: false, nodes: { healthy: 3 } })
    expect(await api('POST', `/resources/${pool.id}/adopt`)).toMatchObject({
      managed: true,
      drift: [],
      spec: { nodeCount: 1, nodeConfig: { machineType: 'e2-standard-2', diskSizeGb: 50, labels: { team: 'data' } } },
    })
    expect(await writes()).toEqual(['CreateNodePool'])

    const scaled = await server.cli(['scale', 'from-terraform', '3', '--yes', '--wait'], { command })
    expect(scaled.status, scaled.stdout + scaled.stderr).toBe(0)
    expect(await writes()).toEqual(['CreateNodePool', 'SetNodePoolSize'])

    await succeed('plan', '-out=next')
    const [{ change }, ...others] = JSON.parse(await succeed('show', '-json', 'next')).resource_changes
    expect([change.actions, others]).toEqual([['update'], []])
    expect(change.before).toEqual({ ...change.after, node_count: 3 })
    expect(change.after.node_count).toBe(1)

    // The whole account's export takes everything over as it stands, and the state that results reads back the same.
    const heir = openTerraform({ enter, host: new URL(url).host })
    onTestFinished(heir.remove)
    const exported = await server.cli(['export', '--account', 'sandbox-gke', '--format', 'terraform'], { command })
    heir.write('main.tf', heir.googleProvider + exported.stdout)
    await heir.run('init')
    expect(await heir.run('plan', '-out=takeover')).toMatchObject({ status: 0 })
    const takeover = JSON.parse((await heir.run('show', '-json', 'takeover')).stdout).resource_changes
    expect(takeover).toHaveLength(exported.stdout.match(/^import /gm).length)
    for (const { address, change } of takeover) {
      // The provider imports no labels or taints as its own, and so always plans to set those that are there.
      const expected = structuredClone(change.before)
      if (address.includes('_cluster.')) {
        Object.assign(expected, {
          resource_labels: expected.effective_labels,
          terraform_labels: expected.effective_labels,
        })
      } else {
        const [config] = expected.node_config
        config.taint = config.effective_taints.filter(({ key }) => key !== 'nvidia.com/gpu')
      }
      expect({ address, ...change.after }).toEqual({ address, ...expected })
    }
    expect(await heir.run('apply', 'takeover')).toMatchObject({ status: 0 })
    const input = (await heir.run('show', '-json')).stdout
    const checked = await server.cli(['check', '-'], { command, input })
    expect(checked.stdout).toContain('0 errors, 0 questions')
    const flags = ['--account', 'sandbox-gke', '--only', 'from-terraform', '--json']
    const replanned = await server.cli(['plan', '-f', '-', ...flags], { command, input })
    expect(JSON.parse(replanned.stdout).plans).toMatchObject([{ action: 'none', changes: [] }])

    await succeed('destroy', '-auto-approve')
    await api('POST', `/accounts/${account.id}/refresh`)
    expect(await api('GET', `/resources/${pool.id}`)).toMatchObject({ phase: 'gone' })
  })
})
