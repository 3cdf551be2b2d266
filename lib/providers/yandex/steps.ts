import { CreateClusterMetadata, UpdateClusterRequest } from '@yandex-cloud/nodejs-sdk/k8s-v1/cluster_service'
import type { NodeGroup } from '@yandex-cloud/nodejs-sdk/k8s-v1/node_group'
import { CreateNodeGroupMetadata, UpdateNodeGroupRequest } from '@yandex-cloud/nodejs-sdk/k8s-v1/node_group_service'
import { orNull } from '@/lib/core/cloud-error'
import { stableJson } from '@/lib/core/json'
import type { Step } from '@/lib/core/step'
import type { Api } from './api'
import { operationStep } from './operation-step'
import type { ClusterSpec } from './specs/cluster'
import type { NodeGroupSpec } from './specs/node-group-schema'
import { createClusterRequest, updateClusterRequest } from './wire/cluster'
import { createNodeGroupRequest, updateNodeGroupRequest } from './wire/node-group'

const LATEST = { latestRevision: true }
const taintsOf = (spec: Partial<NodeGroupSpec>): string => stableJson(spec.node_taints?.toSorted())

export function stepsOf(api: Api): Record<string, Step> {
  const liveGroup = (nodeGroupId: string): Promise<NodeGroup> => api.read('NodeGroup', 'get', { nodeGroupId })
  return {
    'create-node-group': operationStep<{ spec: NodeGroupSpec; predecessorId?: string }>(api, {
      idOf: (metadata) => CreateNodeGroupMetadata.decode(metadata).nodeGroupId,
      async send({ input: { spec, predecessorId }, name, key }) {
        const predecessor = predecessorId ? await orNull(liveGroup(predecessorId)) : null
        return api.write('NodeGroup', 'create', createNodeGroupRequest(name, spec, predecessor), key)
      },
    }),
    'update-node-group': operationStep<{ spec: NodeGroupSpec; mask: string[] }>(api, {
      async send({ input: { spec, mask }, id, key }) {
        const live = mask.includes('node_template.metadata') ? await liveGroup(id) : null
        return api.write('NodeGroup', 'update', updateNodeGroupRequest(id, spec, mask, live), key)
      },
      // Yandex's own sources disagree on whether an update can change taints.
      shortfall: ({ spec, mask }, observed) =>
        mask.includes('node_taints') && taintsOf(spec) !== taintsOf(observed.spec)
          ? 'Yandex Cloud finished the update but kept the old taints. Create a new group with these taints instead.'
          : undefined,
    }),
    'revise-node-group': operationStep(api, {
      send({ id, key }) {
        const request = { nodeGroupId: id, version: LATEST, updateMask: { paths: ['version'] } }
        return api.write('NodeGroup', 'update', UpdateNodeGroupRequest.fromPartial(request), key)
      },
    }),
    'delete-node-group': operationStep(api, {
      goal: 'gone',
      send: ({ id, key }) => api.write('NodeGroup', 'delete', { nodeGroupId: id }, key),
    }),
    'create-cluster': operationStep<{ spec: ClusterSpec }>(api, {
      idOf: (metadata) => CreateClusterMetadata.decode(metadata).clusterId,
      send: ({ input, name, key }) =>
        api.write('Cluster', 'create', createClusterRequest(api.folderId, name, input.spec), key),
    }),
    'update-cluster': operationStep<{ spec: ClusterSpec; mask: string[] }>(api, {
      send: ({ input: { spec, mask }, id, key }) =>
        api.write('Cluster', 'update', updateClusterRequest(id, spec, mask), key),
    }),
    'revise-cluster': operationStep(api, {
      send({ id, key }) {
        const request = {
          clusterId: id,
          masterSpec: { version: LATEST },
          updateMask: { paths: ['master_spec.version'] },
        }
        return api.write('Cluster', 'update', UpdateClusterRequest.fromPartial(request), key)
      },
    }),
    'start-cluster': operationStep(api, {
      send: ({ id, key }) => api.write('Cluster', 'start', { clusterId: id }, key),
    }),
    'stop-cluster': operationStep(api, {
      goal: 'STOPPED',
      send: ({ id, key }) => api.write('Cluster', 'stop', { clusterId: id }, key),
    }),
    'delete-cluster': operationStep(api, {
      goal: 'gone',
      send: ({ id, key }) => api.write('Cluster', 'delete', { clusterId: id }, key),
    }),
  }
}
