import { describe, expect, it } from 'vitest'
import { valueAt, withValueAt } from '@/lib/core/json'
import { leavesOf, shapeOf } from '@/lib/core/shape'
import { cluster } from './specs/cluster'
import { pool } from './specs/pool'
import { benchForFile } from './testing/bench'
import { everyClusterField, everyPoolField } from './testing/every-field'
import { clustersOnTheWire, poolsOnTheWire } from './testing/on-the-wire'

const b = benchForFile()

const sentLeaves = (kind) => leavesOf(shapeOf(kind.schema)).filter(({ local }) => !local)

/** The arguments that no spec sets, down to the fields of a list's entries. */
function unset(kind, specs) {
  const paths = sentLeaves(kind).flatMap(({ path, item }) =>
    item?.type === 'block' ? item.fields.map(({ key }) => `${path}.0.${key}`) : [path],
  )
  return paths.filter((path) => specs.every((spec) => valueAt(spec, path) === undefined))
}

/** The values of the arguments that `given` sets and that can be read. */
function readable(kind, given, spec) {
  const leaves = sentLeaves(kind).filter(({ path, writeOnly }) => !writeOnly && valueAt(given, path) !== undefined)
  return Object.fromEntries(leaves.map(({ path }) => [path, valueAt(spec, path)]))
}

describe('creating', () => {
  it('is tried with every argument', () => {
    expect([...unset(pool, everyPoolField), ...unset(cluster, everyClusterField)]).toEqual([])
  })

  it.each([...everyPoolField.entries()])('sends pool %i to the wire, and reads it back', async (index, spec) => {
    const id = await b.create(`sent-${index}`, spec)
    expect(b.controls.inspect({ pool: `sent-${index}` })).toMatchObject(poolsOnTheWire[index])
    expect(readable(pool, spec, (await b.pool(id)).spec)).toEqual(readable(pool, spec, spec))
  })

  it.each([...everyClusterField.entries()])('sends cluster %i to the wire, and reads it back', async (index, spec) => {
    const name = `cluster-${index}`
    const { resource } = await b.succeed(await b.planCluster(name, spec))
    expect(await b.google('GET', `${spec.location}/clusters/${name}`)).toMatchObject(clustersOnTheWire[index])
    expect(readable(cluster, spec, (await b.pool(resource.id)).spec)).toEqual(readable(cluster, spec, spec))
    expect(await b.planCluster(name, spec)).toMatchObject({ action: 'none' })
  })
})

const UPDATE = 'UpdateNodePool'
const ROLLOUT = 'upgradeSettings.blueGreenSettings.standardRolloutPolicy'

/** In order, on one pool: a path, its new value, the call, and other paths that must be set with it. */
const EDITS = [
  ['nodeCount', 2, 'SetNodePoolSize'],
  ['nodeLocations', ['us-central1-a', 'us-central1-f'], UPDATE],
  ['management.autoRepair', false, 'SetNodePoolManagement'],
  ['version', '1.34.3-gke.1300', UPDATE],
  ['management.autoUpgrade', true, 'SetNodePoolManagement'],
  ['upgradeSettings.maxUnavailable', 2, UPDATE],
  ['upgradeSettings.maxSurge', 0, UPDATE],
  ['networkConfig.enablePrivateNodes', true, UPDATE],
  ...Object.entries({
    machineType: 'n2-standard-2',
    diskType: 'pd-ssd',
    diskSizeGb: 50,
    imageType: 'UBUNTU_CONTAINERD',
    'gcfsConfig.enabled': true,
    'gvnic.enabled': true,
    labels: { a: 'b' },
    taint: [{ key: 'c', effect: 'NO_SCHEDULE' }],
    tags: ['d'],
    resourceLabels: { e: 'f' },
    'workloadMetadataConfig.mode': 'GCE_METADATA',
    'kubeletConfig.cpuManagerPolicy': 'static',
    'kubeletConfig.cpuCfsQuota': false,
    'kubeletConfig.cpuCfsQuotaPeriod': '20ms',
    'kubeletConfig.podPidsLimit': 2048,
    'linuxNodeConfig.sysctls': { 'net.core.rmem_max': '4096' },
    'linuxNodeConfig.cgroupMode': 'CGROUP_MODE_V2',
  }).map(([key, value]) => [`nodeConfig.${key}`, value, UPDATE]),
  ['upgradeSettings.strategy', 'BLUE_GREEN', UPDATE],
  ['upgradeSettings.blueGreenSettings.nodePoolSoakDuration', '60s', UPDATE],
  [`${ROLLOUT}.batchPercentage`, 0.5, UPDATE],
  [`${ROLLOUT}.batchNodeCount`, 2, UPDATE, { [`${ROLLOUT}.batchPercentage`]: null }],
  [`${ROLLOUT}.batchSoakDuration`, '30s', UPDATE],
  ['nodeConfig.gvnic.enabled', false, UPDATE],
  ['upgradeSettings.strategy', 'SURGE', UPDATE],
  ['autoscaling.maxNodeCount', 6, 'SetNodePoolAutoscaling'],
  ['autoscaling.minNodeCount', 2, 'SetNodePoolAutoscaling'],
  ['autoscaling.locationPolicy', 'ANY', 'SetNodePoolAutoscaling'],
  [
    'autoscaling.totalMaxNodeCount',
    9,
    'SetNodePoolAutoscaling',
    { 'autoscaling.minNodeCount': null, 'autoscaling.maxNodeCount': null },
  ],
  ['autoscaling.totalMinNodeCount', 3, 'SetNodePoolAutoscaling'],
  ['autoscaling', undefined, 'SetNodePoolAutoscaling'],
  ['nodeConfig.kubeletConfig.cpuCfsQuota', undefined, UPDATE],
]

const patchOf = (values) =>
  Object.entries(values).reduce((all, [path, value]) => withValueAt(all, path, value ?? null), {})

describe('changing a pool', () => {
  it('is tried with every argument that changes without a replacement', () => {
    const changeable = sentLeaves(pool).filter(({ effect }) => effect === 'in-place' || effect === 'roll')
    expect(changeable.map(({ path }) => path).filter((path) => !EDITS.some(([edited]) => edited === path))).toEqual([])
  })

  it('takes one call for each, reads it back, and replaces nodes exactly when the review says so', async () => {
    const id = await b.create('edited', { cluster: 'demo', version: '1.33' })
    b.controls.setObscureOption({ pool: 'edited' })
    const names = async () => (await b.nodes(id)).map(({ name }) => name)
    for (const [path, value, call, others] of EDITS) {
      const [before, writes] = [await names(), await b.watchWrites()]
      const plan = await b.edit(id, patchOf({ ...others, [path]: value }))
      await b.succeed(plan)
      const [{ spec, drift }, after] = [await b.pool(id), await names()]
      expect({ path, value: valueAt(spec, path), drift, calls: await writes() }).toEqual({
        path,
        value,
        drift: [],
        calls: [call],
      })
      expect(after, path).toHaveLength(plan.nodes.after)
      const isRolled = !after.some((name) => before.includes(name))
      expect(isRolled, path).toBe(plan.changes.some(({ effect }) => effect === 'roll'))
    }
    expect(b.controls.inspect({ pool: 'edited' }).config).toMatchObject({
      kubeletConfig: { containerLogMaxFiles: 7 },
      resourceLabels: { 'goog-gke-node-pool-provisioning-model': 'on-demand' },
    })
  })

  it('plans a replacement for each argument that GKE cannot change', async () => {
    const id = await b.create('fixed', { cluster: 'demo' })
    const whole = ['placementPolicy', 'nodeConfig.reservationAffinity']
    for (const { path } of sentLeaves(pool).filter(({ effect }) => effect === 'replace')) {
      const source = everyPoolField.find((spec) => valueAt(spec, path) !== undefined)
      const paths = path.startsWith('networkConfig')
        ? ['createPodRange', 'podRange', 'podIpv4CidrBlock'].map((key) => `networkConfig.${key}`)
        : [whole.find((block) => path.startsWith(block)) ?? path]
      const plan = await b.edit(id, patchOf(Object.fromEntries(paths.map((item) => [item, valueAt(source, item)]))))
      expect(plan.action, path).toBe('replace')
      expect(plan.changes).toContainEqual(expect.objectContaining({ path, effect: 'replace' }))
    }
  })
})
