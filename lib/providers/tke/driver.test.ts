import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import type { Connection } from '@/lib/core/driver'
import { driverOf } from '@/lib/core/kind-driver'
import { listen, stopListening } from '@/sandbox/kit/http'
import { type Sandbox, startSandbox } from '@/sandbox/sandbox'
import { instance } from '@/test/providers/tke/specs'
import { toCloudError } from './api/errors'
import { driver } from './driver'

const HOUR_MS = 3_600_000
let sandbox: Sandbox
let connection: Connection
const connect = (change = {}) =>
  driver.connect({ ...sandbox.emulators.tke.account.settings, ...change }, { beforeCall: async () => {} })

const read = (ref) => driverOf(connection, ref.kind).read(ref)

beforeAll(async () => {
  sandbox = await startSandbox({ providers: ['tke'], operationMs: HOUR_MS, nodes: 1234 })
  connection = connect()
})
afterAll(async () => {
  await connection.close()
  await sandbox.close()
})

test('a listing has every node, gives what a read gives, and asks by the hundred', async () => {
  const earlier = sandbox.calls.list().length
  const { resources, gaps } = await connection.list()
  const calls = sandbox.calls.list().slice(earlier)
  expect(gaps).toEqual([])
  expect(resources.flatMap(({ nodes }) => nodes)).toHaveLength(1234 + 16)
  // 13 pages for the large cluster, and one for each of the two others. Short pages that come at once share a call.
  expect(calls.filter(({ action }) => action === 'DescribeInstances').length).toBeOneOf([13, 14, 15])
  for (const resource of resources.filter(({ wantedNodes }) => wantedNodes < 500)) {
    expect(await read(resource)).toEqual(resource)
    expect(await read({ ...resource, cloudId: null })).toEqual(resource)
  }
})

test('a node that is initialising is pending, and neither normal nor abnormal', async () => {
  const ref = { kind: 'tke-instance', scope: 'cls-demo0001', cloudName: 'slow', cloudId: null }
  const spec = instance({ cluster_id: ref.scope, vpc_id: 'vpc-demo0001', root_size: 50 })
  const context = { ref, input: { spec, predecessorId: null }, token: 'one', startedAt: Date.now() }
  const step = connection.steps['create-instance']
  const { cloudId, handle } = await step.start(context)
  expect(await step.poll(context, handle)).toMatchObject({
    state: 'running',
    waitingFor: `TKE does not list ${cloudId} yet.`,
  })

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 0.6 * HOUR_MS })
  onTestFinished(() => vi.useRealTimers())
  expect(await read({ ...ref, cloudId })).toMatchObject({
    phase: 'creating',
    nodes: [{ health: 'pending', state: 'initializing' }],
    outputs: { is_normal: null, abnormal_reason: null },
  })
  await expect(step.poll(context, handle)).rejects.toThrow('Still not finished after 30 minutes')
})

test('a cluster’s API is reached only once an endpoint is on, whatever the kubeconfig call answers', async () => {
  const ref = { kind: 'tke-cluster', scope: 'ap-guangzhou', cloudName: 'demo', cloudId: 'cls-demo0001' }
  expect(await connection.kubernetesAccess(ref)).toBeNull()
  const cluster = { server: 'https://127.0.0.1:1', 'certificate-authority-data': 'Y2E=' }
  const user = { 'client-certificate-data': 'Y2VydA==', 'client-key-data': 'a2V5' }
  const { setKubeconfig } = sandbox.emulators.tke.controls
  setKubeconfig({ cluster: 'demo', kubeconfig: JSON.stringify({ clusters: [{ cluster }], users: [{ user }] }) })
  expect(await connection.kubernetesAccess(ref)).toEqual({
    server: cluster.server,
    caData: 'Y2E=',
    certData: 'Y2VydA==',
    keyData: 'a2V5',
  })
  setKubeconfig({ cluster: 'demo', kubeconfig: 'users: [a2V5' })
  await expect(connection.kubernetesAccess(ref)).rejects.toThrow(/^TKE’s kubeconfig lacks/)
})

test.each([
  ['create-pool', 'general'],
  ['create-cluster', 'demo'],
])('%s neither claims nor doubles a stranger of the same name', async (type, cloudName) => {
  const context = { ref: { scope: 'cls-demo0001', cloudName, cloudId: null }, input: { spec: {} }, token: 'two' }
  expect(await connection.steps[type].recover(context)).toMatchObject({ state: 'undecided' })
  await expect(connection.steps[type].start(context)).rejects.toMatchObject({ type: 'conflict' })
})

test('a wrong key is denied, and a write to a closed port was certainly not sent', async () => {
  await expect(connect({ secretKey: 'wrong' }).test()).rejects.toMatchObject({
    type: 'denied',
    detail: { code: 'AuthFailure.SignatureFailure' },
  })
  const { server, port } = await listen(() => 'drop', 0)
  const deletion = () =>
    connect({ endpoint: `http://127.0.0.1:${port}` }).steps['delete-cluster'].start({ ref: { cloudId: 'cls-a' } })
  await expect(deletion()).rejects.toMatchObject({ type: 'outcome-unknown' })
  await stopListening(server)
  await expect(deletion()).rejects.toMatchObject({ type: 'unreachable' })
})

test.each([
  ['InternalError.ClusterNotFound', 'not-found'],
  ['FailedOperation.ClusterState', 'busy'],
  ['InternalError', 'outcome-unknown'],
  ['InternalError.DbAffectivedRows', 'outcome-unknown'],
  ['InternalError.Param', 'invalid'],
  ['InvalidSubnetId.NotFound', 'invalid'],
  ['FailedOperation.QuotaMaxNodLimit', 'no-capacity'],
  ['FailedOperation.CvmCommon', 'no-capacity'],
  ['FailedOperation.CvmDeletionProtection', 'failed'],
])('a write refused with %s is %s', (code, type) => {
  expect(
    toCloudError({ code, requestId: 'r', message: 'ResourcesSoldOut.SpecifiedInstanceType' }, 'Create', true).type,
  ).toBe(type)
})

test('an error that repeats the request loses its password and scripts, at any depth of quoting', () => {
  const inner = JSON.stringify({ LoginSettings: { Password: 'Hidden1' } })
  const message = JSON.stringify({ RunInstancePara: inner, PreStartUserScript: 'Hidden2', Name: 'shown' })
  expect(toCloudError({ message }, 'Create', true).message).toMatch(/^(?!.*Hidden).*shown/)
})

test('a successor’s review names the machines that were added to the old pool by hand', async () => {
  const ref = { kind: 'tke-node-pool', scope: 'cls-demo0001', cloudName: 'general', cloudId: 'np-demo0001' }
  const observed = await read(ref)
  const warnings = async (wantedNodes) => {
    const request = { ref, after: observed.spec, predecessor: { ...observed, wantedNodes } }
    const { remarks } = await driverOf(connection, ref.kind).plan.create(request)
    return remarks.flatMap(({ tone, text }) => (tone === 'warning' ? text : []))
  }
  expect([await warnings(3), await warnings(5)]).toEqual([[], [expect.stringContaining('2 machines added by hand')]])
})

test.each([
  ['DescribeClusterNodePools', 'FailedOperation.NodePoolQueryFailed', '[E501001 DBRecordNotFound]', 'not-found'],
  ['DeleteClusterNodePool', 'InternalError.DbRecordNotFound', '', 'not-found'],
  ['CreateClusterNodePool', 'InternalError.Param', 'Subnet Not Found', 'invalid'],
  ['ModifyClusterNodePool', 'ResourceUnavailable.NodePoolStateNotNormal', '', 'busy'],
])('%s refused with %s %s is %s', (action, code, message, type) => {
  expect(toCloudError({ code, requestId: 'r', message }, action, true).type).toBe(type)
})
