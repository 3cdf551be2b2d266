import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { Agent } from 'node:http'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { CommonClient } from 'tencentcloud-sdk-nodejs/tencentcloud/common/common_client.js'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { type HttpRequest, listen, stopListening } from '../kit/http'
import { type Sandbox, startSandbox } from '../sandbox'

const [TKE, CVM] = ['2018-05-25', '2017-03-12']
const stateDir = mkdtempSync(path.join(tmpdir(), 'nodeyard-tke-'))
const open = () => startSandbox({ providers: ['tke'], operationMs: 0, nodes: 30, stateDir })
let sandbox: Sandbox

beforeAll(async () => {
  sandbox = await open()
})
afterAll(async () => {
  await sandbox.close()
  rmSync(stateDir, { recursive: true })
})

function call(version, action, request, change = {}) {
  const { secretId, secretKey, region, endpoint } = { ...sandbox.emulators.tke.account.settings, ...change }
  const { host } = new URL(endpoint)
  const profile = { httpProfile: { endpoint: host, protocol: 'http://', agent: new Agent() } }
  return new CommonClient(host, version, { credential: { secretId, secretKey }, region, profile }).request(
    action,
    request,
  )
}

const buying = (change = {}) => ({
  ClusterId: 'cls-demo0001',
  RunInstancePara: JSON.stringify({
    Placement: { Zone: 'ap-guangzhou-4' },
    InstanceType: 'S5.MEDIUM4',
    VirtualPrivateCloud: { VpcId: 'vpc-demo0001', SubnetId: 'subnet-demo0004' },
    ...change,
  }),
})
const demoPool = { ClusterId: 'cls-demo0001', NodePoolId: 'np-demo0001' }

test.each([
  [{ secretKey: 'wrong' }, 'AuthFailure.SignatureFailure'],
  [{ secretId: 'wrong' }, 'AuthFailure.SecretIdNotFound'],
  [{ region: 'ap-beijing' }, 'UnsupportedRegion'],
])('a client with %j gets %s', async (change, code) => {
  await expect(call(TKE, 'DescribeClusters', {}, change)).rejects.toMatchObject({ code })
})

test('a signature covers the body, and lasts five minutes', async () => {
  let signed: HttpRequest
  const { server, port } = await listen((request) => {
    signed = request
    return { status: 200, json: { Response: {} } }
  }, 0)
  await call(TKE, 'DescribeClusters', { Limit: 1 }, { endpoint: `http://127.0.0.1:${port}` })
  await stopListening(server)
  const headers = Object.entries(signed.headers).filter(([name]) => /^(authorization|content-type|x-tc-)/.test(name))
  const replay = async (body) => {
    const reply = await fetch(sandbox.emulators.tke.account.settings.endpoint, { method: 'POST', headers, body })
    return (await reply.json()).Response.Error?.Code
  }
  expect(await replay(signed.body)).toBeUndefined()
  expect(await replay('{"Limit":2}')).toBe('AuthFailure.SignatureFailure')
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 301_000 })
  onTestFinished(() => vi.useRealTimers())
  expect(await replay(signed.body)).toBe('AuthFailure.SignatureExpire')
})

test.each([
  [TKE, 'DescribeClusters', { Limt: 1 }, 'UnknownParameter'],
  [TKE, 'DescribeClusters', { Limit: 101 }, 'InvalidParameterValue'],
  [TKE, 'DescribeClusterInstances', {}, 'MissingParameter'],
  [TKE, 'ScaleNodePool', {}, 'InvalidAction'],
  [CVM, 'DescribeSubnets', { Limit: 5 }, 'InvalidParameter'],
  [CVM, 'DescribeInstances', { InstanceIds: ['np-demo0001-abcde'] }, 'InvalidInstanceId.Malformed'],
  [CVM, 'DescribeInstances', { InstanceIds: [], Filters: [] }, 'InvalidParameterCombination'],
  [TKE, 'CreateClusterInstances', buying({ Zone: 'x' }), 'UnknownParameter'],
  [
    TKE,
    'CreateClusterInstances',
    buying({ InternetAccessible: { PublicIpAssigned: true } }),
    'InvalidParameterCombination',
  ],
  [
    TKE,
    'CreateClusterInstances',
    buying({ DataDisks: [{ DiskType: 'CLOUD_SSD', DiskSize: 25 }] }),
    'InvalidParameterValue.Range',
  ],
  [TKE, 'ModifyClusterNodePool', { ...demoPool, MinNodesNum: 4 }, 'InvalidParameterValue.Size'],
  [TKE, 'ModifyNodePoolDesiredCapacityAboutAsg', { ...demoPool, DesiredCapacity: 11 }, 'InvalidParameterValue.Size'],
  [
    TKE,
    'DeleteCluster',
    { ClusterId: 'cls-demo0001', InstanceDeleteMode: 'retain' },
    'OperationDenied.ClusterInDeletionProtection',
  ],
])('%s %s refuses bad request %#', async (version, action, request, code) => {
  await expect(call(version, action, request)).rejects.toMatchObject({ code })
})

test('a page holds 20 rows unless more are asked for', async () => {
  const { TotalCount, InstanceSet } = await call(CVM, 'DescribeInstances', {})
  expect([TotalCount > 30, InstanceSet.length]).toEqual([true, 20])
})

test('a purchase and its token survive a restart, its password is not kept, and it cannot be terminated', async () => {
  const prepaid = { InstanceChargeType: 'PREPAID', InstanceChargePrepaid: { Period: 1 } }
  const request = buying({ ...prepaid, ClientToken: 'once', LoginSettings: { Password: 'Marker1234' } })
  const { InstanceIdSet: InstanceIds } = await call(TKE, 'CreateClusterInstances', request)
  const inventory = sandbox.emulators.tke.controls.inventory()
  await sandbox.close()
  expect(readFileSync(path.join(stateDir, 'journal.jsonl'), 'utf8')).not.toContain('Marker1234')
  sandbox = await open()
  expect(await call(TKE, 'CreateClusterInstances', request)).toMatchObject({ InstanceIdSet: InstanceIds })
  expect(sandbox.emulators.tke.controls.inventory()).toEqual(inventory)

  const deletion = {
    ClusterId: 'cls-demo0001',
    InstanceIds: [...InstanceIds, 'ins-00000000'],
    InstanceDeleteMode: 'terminate',
  }
  expect(await call(TKE, 'DeleteClusterInstances', deletion)).toMatchObject({
    SuccInstanceIds: [],
    FailedInstanceIds: InstanceIds,
    NotFoundInstanceIds: ['ins-00000000'],
  })
})
