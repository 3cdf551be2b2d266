import {
  ManagedInstance_Status as Machine,
  ManagedInstance,
} from '@yandex-cloud/nodejs-sdk/compute-v1/instancegroup/instance_group'
import { Node, Node_Status } from '@yandex-cloud/nodejs-sdk/k8s-v1/node'
import { NodeGroup } from '@yandex-cloud/nodejs-sdk/k8s-v1/node_group'
import { expect, test } from 'vitest'
import { joinMembers, observeNode } from './nodes'

const group = NodeGroup.fromPartial({ id: 'cat1' })
const observe = (instances, nodes) =>
  joinMembers(instances.map(ManagedInstance.fromPartial), nodes.map(Node.fromPartial)).map((member) =>
    observeNode(group, member, undefined),
  )
const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000)

test.each([
  ['joining', Node_Status.NOT_CONNECTED, Machine.RUNNING_ACTUAL, 1, 'pending'],
  ['never joined', Node_Status.NOT_CONNECTED, Machine.RUNNING_ACTUAL, 60, 'unhealthy'],
  ['not ready while it restarts', Node_Status.NOT_READY, Machine.STARTING_INSTANCE, 1, 'pending'],
  ['out of reach', Node_Status.UNKNOWN, Machine.RUNNING_ACTUAL, 1, 'unknown'],
  ['in a status newer than the SDK', 42, Machine.RUNNING_ACTUAL, 1, 'unknown'],
])('a node that is %s', (_case, status, machineStatus, age, health) => {
  const instance = { instanceId: 'fhm1', name: 'n1', status: machineStatus, statusChangedAt: minutesAgo(age) }
  expect(observe([instance], [{ status, cloudStatus: { id: 'fhm1' } }])).toMatchObject([{ cloudId: 'fhm1', health }])
})

test('a running machine that Kubernetes does not list is not healthy', () => {
  expect(observe([{ instanceId: 'fhm1', name: 'n1', status: Machine.RUNNING_ACTUAL }], [])).toMatchObject([
    { health: 'pending' },
  ])
})
