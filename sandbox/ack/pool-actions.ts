import * as z from 'zod'
import { type Actions, flag, integer, jsonList, optional, pageOf, passes, rest } from './action'
import { attach } from './attach'
import { clusterAt, runningCluster } from './cluster-actions'
import { found, refuse } from './errors'
import { nodeConfigBody, partialObject } from './node-config-schema'
import { imageIdOf } from './offer'
import { addPool, checkConfig, checkImages, managementOf, targetOf, withHashedPassword } from './pool-config'
import { attachBody, createPoolBody, modifyPoolBody, type PoolConfig } from './pool-schema'
import { nodeView, servedPoolView } from './pool-views'
import { grow, shrink } from './scaling'
import { type Cloud, machinesOf, type Pool, poolsOf, save, type Task } from './state'
import { startTask } from './tasks'

function poolAt(cloud: Cloud, ids: string[]): Pool {
  const cluster = clusterAt(cloud, ids)
  const pool = cloud.pools.get(ids[1] ?? '')
  return found(pool?.cluster === cluster.id ? pool : undefined, 'ErrorNodePoolNotFound', ids[1] ?? '')
}

function idlePool(cloud: Cloud, ids: string[]): Pool {
  const pool = poolAt(cloud, ids)
  runningCluster(cloud, ids)
  return pool.state === 'active' ? pool : refuse('OperationConflict', `The node pool is ${pool.state}.`, 409)
}

function begin(
  cloud: Cloud,
  pool: Pool,
  state: string,
  work: Pick<Task, 'type' | 'version' | 'error' | 'keepsMachines'>,
): { task_id: string } {
  save(cloud.pools, pool, { state })
  return startTask(cloud, { ...work, cluster: pool.cluster, pool: pool.id })
}

/** A field that is given replaces the stored one whole, lists included. */
function modified(config: PoolConfig, body: z.infer<typeof modifyPoolBody>): PoolConfig {
  const group = withHashedPassword(body.scaling_group ?? {})
  const otherLogin = group.key_pair
    ? { login_password: undefined }
    : group.login_password
      ? { key_pair: undefined }
      : {}
  // The image that goes with a new type is Alibaba's to choose.
  const otherImage = group.image_type ? { image_id: undefined } : {}
  const { name: _name, ...info } = body.nodepool_info ?? {}
  return {
    ...config,
    nodepool_info: { ...config.nodepool_info, ...info },
    auto_scaling: { ...config.auto_scaling, ...body.auto_scaling },
    management: body.management ? managementOf(body.management) : config.management,
    kubernetes_config: { ...config.kubernetes_config, ...body.kubernetes_config },
    scaling_group: { ...config.scaling_group, ...otherLogin, ...otherImage, ...group },
  }
}

const upgradeBody = partialObject({
  kubernetes_version: z.string(),
  image_id: z.string(),
  runtime_type: z.literal('containerd'),
  runtime_version: z.string(),
  node_names: z.array(z.string()),
  use_replace: z.boolean(),
  rolling_policy: partialObject({
    max_parallelism: z.int().min(1).max(10),
    batch_interval: z.union([z.literal(0), z.int().min(5).max(120)]),
    pause_policy: z.enum(['NotPause', 'FirstBatch', 'EveryBatch']),
  }),
})
const removeQuery = z.strictObject({
  instance_ids: jsonList(1000),
  drain_node: flag,
  release_node: flag,
  concurrency: flag,
})
const nodesQuery = z.strictObject({
  nodepool_id: optional,
  state: z.literal('all').optional(),
  pageNumber: integer(1, 1e6).optional(),
  pageSize: integer(1, 100).optional(),
})

export const poolActions: Actions = {
  CreateClusterNodePool: rest('POST /clusters/*/nodepools', { body: createPoolBody }, (cloud, { ids, body }) => {
    const pool = addPool(cloud, runningCluster(cloud, ids), body)
    const error = grow(cloud, pool, 'initial')
    return { nodepool_id: pool.id, ...begin(cloud, pool, 'scaling', { type: 'nodepool_create', error }) }
  }),

  DescribeClusterNodePools: rest(
    'GET /clusters/*/nodepools',
    { query: z.strictObject({ NodepoolName: optional }) },
    (cloud, { ids, query }) => ({
      nodepools: poolsOf(cloud, clusterAt(cloud, ids).id)
        .filter((pool) => passes(query.NodepoolName, pool.name))
        .map((pool) => servedPoolView(cloud, pool, true)),
    }),
  ),

  DescribeClusterNodePoolDetail: rest('GET /clusters/*/nodepools/*', {}, (cloud, { ids }) =>
    servedPoolView(cloud, poolAt(cloud, ids)),
  ),

  ModifyClusterNodePool: rest('PUT /clusters/*/nodepools/*', { body: modifyPoolBody }, (cloud, { ids, body }) => {
    const pool = idlePool(cloud, ids)
    const config = modified(pool.config, body)
    const desired = body.scaling_group?.desired_size
    checkConfig(cloud, clusterAt(cloud, ids), config)
    const target = targetOf(config, desired, pool.target)
    const resizes = desired !== undefined || target !== pool.target
    Object.assign(pool, { config, target, name: body.nodepool_info?.name ?? pool.name })
    shrink(cloud, pool)
    const error = resizes ? grow(cloud, pool, 'initial') : undefined
    return {
      nodepool_id: pool.id,
      ...begin(cloud, pool, resizes ? 'scaling' : 'updating', { type: 'nodepool_update', error }),
    }
  }),

  UpgradeClusterNodepool: rest(
    'POST /clusters/*/nodepools/*/upgrade',
    { body: upgradeBody },
    (cloud, { ids, body }) => {
      const pool = idlePool(cloud, ids)
      const version = body.kubernetes_version ? clusterAt(cloud, ids).version : pool.version
      if ((body.kubernetes_version ?? version) !== version) {
        refuse('InvalidKubernetesVersion', `A node pool can be upgraded only to the control plane's ${version}.`)
      }
      const image = body.image_id ?? imageIdOf(pool.config.scaling_group)
      const machines = machinesOf(cloud, pool.machines)
      checkImages([image, ...(body.use_replace ? [] : machines.map((machine) => machine.image))], version)
      if (body.image_id) pool.config.scaling_group.image_id = body.image_id
      if (body.runtime_version) pool.config.kubernetes_config.runtime_version = body.runtime_version
      if (body.use_replace) for (const machine of machines) save(cloud.machines, machine, { image })
      return begin(cloud, pool, 'updating', { type: 'nodepool_upgrade', version })
    },
  ),

  // Each block that is given replaces the stored one whole.
  ModifyNodePoolNodeConfig: rest(
    'PUT /clusters/*/nodepools/*/node_config',
    { body: nodeConfigBody },
    (cloud, { ids, body }) => {
      const pool = idlePool(cloud, ids)
      const { kubelet_configuration, containerd_config } = pool.config.node_config ?? {}
      pool.config.node_config = {
        kubelet_configuration: body.kubelet_config ?? kubelet_configuration,
        containerd_config: body.containerd_config ?? containerd_config,
      }
      return { nodepool_id: pool.id, ...begin(cloud, pool, 'updating', { type: 'nodepool_update' }) }
    },
  ),

  AttachInstancesToNodePool: rest(
    'POST /clusters/*/nodepools/*/attach',
    { body: attachBody },
    (cloud, { ids, body }) => {
      const pool = idlePool(cloud, ids)
      attach(cloud, clusterAt(cloud, ids), pool, body)
      return begin(cloud, pool, 'scaling', { type: 'nodepool_attach_nodes' })
    },
  ),

  RemoveNodePoolNodes: rest('DELETE /clusters/*/nodepools/*/nodes', { query: removeQuery }, (cloud, { ids, query }) => {
    const pool = idlePool(cloud, ids)
    const unknownId = query.instance_ids.find((id) => !pool.machines.includes(id))
    if (unknownId) refuse('ErrorNodeNotFound', `${unknownId} is not in the node pool.`, 404)
    for (const machine of machinesOf(cloud, query.instance_ids)) save(cloud.machines, machine, { state: 'removing' })
    pool.target -= query.instance_ids.length
    return begin(cloud, pool, 'removing', { type: 'nodepool_remove_nodes', keepsMachines: !query.release_node })
  }),

  DeleteClusterNodepool: rest(
    'DELETE /clusters/*/nodepools/*',
    { query: z.strictObject({ force: flag }) },
    (cloud, { ids, query }) => {
      const pool = idlePool(cloud, ids)
      if (pool.machines.length > 0 && !query.force) refuse('ErrorNodePoolNotEmpty', 'The node pool still has nodes.')
      return begin(cloud, pool, 'deleting', { type: 'nodepool_delete' })
    },
  ),

  DescribeClusterNodes: rest('GET /clusters/*/nodes', { query: nodesQuery }, (cloud, { ids, query }) => {
    const { pageNumber = 1, pageSize = 10 } = query
    const cluster = clusterAt(cloud, ids)
    const groups = [{ id: undefined, machines: cluster.masters }, ...poolsOf(cloud, cluster.id)]
    const members = groups
      .filter((group) => passes(query.nodepool_id, group.id))
      .flatMap((group) => group.machines.map((id) => ({ id, pool: group.id })))
    return {
      nodes: pageOf(members, pageNumber, pageSize).flatMap(({ id, pool }) =>
        machinesOf(cloud, [id]).map((machine) => nodeView(machine, pool)),
      ),
      page: { page_number: pageNumber, page_size: pageSize, total_count: members.length },
    }
  }),
}
