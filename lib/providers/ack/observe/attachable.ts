import type { Api } from '../api/client'
import { hasMachines, type ListedCluster, listClusters } from '../api/clusters'
import { findInstances, type Instance } from '../api/machines'
import { listNodes } from '../api/pools'

type Network = Pick<ListedCluster, 'regionId' | 'vpcId'>

/** Answers a function that tells why a machine cannot become a node of a cluster in this network, if it cannot. */
export async function attachObstacles(
  api: Api,
  { vpcId }: Network,
): Promise<(machine: Instance) => string | undefined> {
  const clusterOf = new Map<string | undefined, string>()
  for (const cluster of await listClusters(api)) {
    if (cluster.vpcId !== vpcId || !hasMachines(cluster)) continue
    for (const { instanceId } of await listNodes(api, cluster.clusterId)) clusterOf.set(instanceId, cluster.name)
  }
  return ({ InstanceId: id, Status: status = 'unknown', VpcAttributes: network }) => {
    if (network?.VpcId !== vpcId) return `${id} is in ${network?.VpcId || 'no VPC'}, and the cluster is in ${vpcId}.`
    if (clusterOf.has(id)) return `${id} is already a node of the cluster ${clusterOf.get(id)}.`
    if (status !== 'Running') return `${id} is not running. Its state is ${status}.`
  }
}

/** The machines with these ids, and a sentence for each id that cannot be attached. */
export async function inspectMachines(
  api: Api,
  network: Network,
  ids: string[],
): Promise<{ machines: Instance[]; obstacles: string[] }> {
  const [machines, obstacleTo] = await Promise.all([
    findInstances(api, network.regionId, ids),
    attachObstacles(api, network),
  ])
  const obstacles = ids.flatMap((id) => {
    const machine = machines.find(({ InstanceId }) => InstanceId === id)
    return machine ? (obstacleTo(machine) ?? []) : `The account has no machine ${id} in ${network.regionId}.`
  })
  return { machines, obstacles }
}
