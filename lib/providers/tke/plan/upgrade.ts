import { info, warning } from '@/lib/core/consequences'
import type { DriverPlan, UpdateRequest } from '@/lib/core/kind-driver'
import { errorAt, type Problem } from '@/lib/core/problem'
import { isVersionOf, minorOf, newestFirst } from '@/lib/core/versions'
import { count, listWords } from '@/lib/core/words'
import type { Api } from '../api/client'
import { requireCluster } from '../api/clusters'
import { fetchNodes } from '../api/nodes'
import { fetchLaggingNodes, fetchNextVersions, MAX_MINORS_BEHIND } from '../api/versions'
import { isNativeSpec } from '../specs/native-fields'
import type { PoolSpec } from '../specs/pool-fields'
import { NATIVE_VERSION } from '../specs/pool-model'

type UpgradePlan = Pick<DriverPlan, 'problems' | 'steps' | 'remarks'>
export type VersionResolution = { version: string | undefined; problems?: Problem[] }

export const NO_UPGRADE: UpgradePlan = { problems: [], steps: [], remarks: [] }

export async function resolveClusterUpgrade(
  api: Api,
  id: string,
  present: string,
  wanted: string,
): Promise<VersionResolution> {
  if (isVersionOf(present, wanted)) return { version: present }
  const offered = (await fetchNextVersions(api, id)).toSorted(newestFirst)
  const version = offered.find((each) => isVersionOf(each, wanted))
  if (version) return { version }
  const ways = offered.length > 0 ? `It can be upgraded to ${listWords(offered, 'or')}.` : 'No upgrade is on offer.'
  const message = `The cluster runs ${present}, and cannot go to ${wanted}. ${ways}`
  return { version: present, problems: [errorAt('cluster_version', message, offered)] }
}

export async function planClusterUpgrade(api: Api, id: string, from: string, version: string): Promise<UpgradePlan> {
  const { versions } = await fetchLaggingNodes(api, id)
  const behind = [...versions].filter(([, old]) => minorOf(version) - minorOf(old) > MAX_MINORS_BEHIND)
  const names = listWords(
    behind.map(([node, old]) => `${node} (${old})`),
    'and',
    3,
  )
  const message = `Nodes may be at most ${MAX_MINORS_BEHIND} minor versions behind. First upgrade or replace ${names}.`
  return {
    problems: behind.length > 0 ? [errorAt('cluster_version', message)] : [],
    steps: [{ type: 'upgrade-cluster', title: `Upgrade the control plane to ${version}`, input: { version } }],
    remarks: [
      warning(`Upgrades the control plane from ${from} to ${version}, after TKE’s own checks. It cannot be undone.`),
      info('The present nodes keep their version, and new ones get this one.'),
    ],
  }
}

/** Nodes can only be brought up to their control plane. Where they are there already, nothing changes. */
export async function resolveNodeUpgrade(
  api: Api,
  ref: { scope: string; cloudId: string | null },
  spec: PoolSpec,
  before: PoolSpec | null,
): Promise<VersionResolution> {
  const [wanted, earlier] = [spec.node_version, before?.node_version]
  if (wanted === undefined || wanted === earlier) return { version: wanted }
  const { ClusterVersion: version = '' } = await requireCluster(api, ref.scope)
  const refuse = (message: string): VersionResolution => ({
    version: earlier,
    problems: [errorAt('node_version', message)],
  })
  if (!isVersionOf(version, wanted))
    return refuse(
      `Nodes can be given only the control plane’s version, ${version}. For a newer one, upgrade the cluster first.`,
    )
  if (!before || !ref.cloudId) return { version }
  if (isNativeSpec(before)) return refuse(NATIVE_VERSION)
  const ids = (await fetchNodes(api, ref.scope, { poolId: ref.cloudId })).map(({ InstanceId }) => InstanceId)
  const { versions, obstacles } = await fetchLaggingNodes(api, ref.scope, ids)
  const stuck = ids.find((id) => obstacles.has(id))
  if (stuck) return refuse(`TKE cannot upgrade ${stuck}: ${obstacles.get(stuck)} Replace that node first.`)
  return { version: ids.some((id) => versions.has(id)) ? version : earlier }
}

export function planNodeUpgrade({ name, observed, after }: UpdateRequest<PoolSpec>): UpgradePlan {
  const version = after.node_version
  if (!version) return NO_UPGRADE
  const text = `Upgrades up to ${count(observed.wantedNodes, 'node')} from ${observed.version} to ${version}, one at a time.`
  return {
    problems: [],
    steps: [{ type: 'upgrade-nodes', title: `Upgrade the nodes of ${name} to ${version}`, input: {} }],
    remarks: [warning(`${text} Each keeps its disks. Its kubelet restarts, and so may its pods.`)],
  }
}
