import * as z from 'zod'
import { isoTime } from '../kit/values'
import { type Actions, DEFAULT_PAGE_SIZE, integer, jsonList, optional, passes, RegionId, rpc } from './action'
import { found } from './errors'
import { inRegion, refuseWhileUsed } from './network-resources'
import { type Machine, machinesOf } from './state'

const THIRTY_DAYS_MS = 30 * 24 * 3_600_000

export const expiryOf = (machine: Machine): string =>
  machine.charge === 'PrePaid' ? isoTime(machine.created + THIRTY_DAYS_MS) : '2099-12-31T15:59:00Z'

export const machineStatus = (machine: Machine): string =>
  machine.isStopped ? 'Stopped' : machine.state === 'initial' ? 'Starting' : 'Running'

const cursor = { NextToken: z.string().regex(/^\d+$/).optional(), MaxResults: integer(1, 100).optional() }

function fromCursor<Row>(rows: Row[], query: { NextToken?: string; MaxResults?: number }): [Row[], string] {
  const start = Number(query.NextToken ?? 0)
  const end = start + (query.MaxResults ?? DEFAULT_PAGE_SIZE)
  return [rows.slice(start, end), end < rows.length ? String(end) : '']
}

function instanceView(machine: Machine): object {
  return {
    InstanceId: machine.id,
    InstanceName: machine.name,
    InstanceType: machine.type,
    RegionId: machine.region,
    ZoneId: machine.zone,
    Status: machineStatus(machine),
    InstanceChargeType: machine.charge,
    ExpiredTime: expiryOf(machine),
    VpcAttributes: {
      VpcId: machine.vpc,
      VSwitchId: machine.vswitch,
      PrivateIpAddress: { IpAddress: [machine.address] },
    },
    PublicIpAddress: { IpAddress: machine.publicAddress ? [machine.publicAddress] : [] },
    EipAddress: { AllocationId: '', IpAddress: '' },
    SecurityGroupIds: { SecurityGroupId: machine.securityGroups },
  }
}

const instanceFilters = { InstanceIds: jsonList(100).optional(), VpcId: optional, VSwitchId: optional }
const diskFilters = {
  DiskIds: jsonList(100).optional(),
  InstanceId: optional,
  DiskType: z.enum(['all', 'system', 'data']).optional(),
}

export const ecsActions: Actions = {
  DescribeInstances: rpc('read', { RegionId, ...instanceFilters, ...cursor }, (cloud, query) => {
    const rows = (query.InstanceIds ? machinesOf(cloud, query.InstanceIds) : cloud.machines.values()).filter(
      (row) => row.region === query.RegionId && passes(query.VpcId, row.vpc) && passes(query.VSwitchId, row.vswitch),
    )
    const [page, NextToken] = fromCursor(rows, query)
    return { Instances: { Instance: page.map(instanceView) }, NextToken }
  }),

  // Only the data disks of machines that were bought in ECS are emulated. No workload ever provisions a volume.
  DescribeDisks: rpc('read', { RegionId, ...diskFilters, ...cursor }, (cloud, query) => {
    const rows = cloud.machines
      .values()
      .filter((machine) => machine.region === query.RegionId && passes(query.InstanceId, machine.id))
      .flatMap(({ id, dataDisks = [] }) => dataDisks.map((disk) => ({ DiskId: disk.id, InstanceId: id, Type: 'data' })))
      .filter((disk) => (query.DiskIds?.includes(disk.DiskId) ?? true) && query.DiskType !== 'system')
    const [page, NextToken] = fromCursor(rows, query)
    return { Disks: { Disk: page }, NextToken }
  }),

  DescribeSecurityGroups: rpc(
    'read',
    { RegionId, VpcId: optional, SecurityGroupId: optional, ...cursor },
    (cloud, query) => {
      const rows = inRegion(cloud.securityGroups, query.RegionId).filter(
        (group) => passes(query.VpcId, group.vpc) && passes(query.SecurityGroupId, group.id),
      )
      const [page, NextToken] = fromCursor(rows, query)
      const views = page.map((group) => ({
        SecurityGroupId: group.id,
        SecurityGroupName: group.name,
        VpcId: group.vpc,
      }))
      return { SecurityGroups: { SecurityGroup: views }, NextToken }
    },
  ),

  DeleteSecurityGroup: rpc('write', { RegionId, SecurityGroupId: z.string() }, (cloud, { SecurityGroupId: id }) => {
    found(cloud.securityGroups.get(id), 'InvalidSecurityGroupId.NotFound', id)
    refuseWhileUsed(id, {
      EcsInstance: cloud.machines.values().some((machine) => machine.securityGroups.includes(id)),
      NetworkInterface: cloud.clusters.values().some((cluster) => cluster.securityGroup === id),
    })
    cloud.securityGroups.delete(id)
    return {}
  }),
}
