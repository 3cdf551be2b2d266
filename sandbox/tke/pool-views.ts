import { isoTime } from '../kit/values'
import { isListed, nodeState } from './machine-views'
import { hasPublicIp } from './purchase'
import type { Pool } from './rows'
import type { World } from './world'

export const groupIdOf = (pool: Pool): string => pool.id.replace('np', 'asg')
export const launchIdOf = (pool: Pool): string => pool.id.replace('np', 'asc')

const lifeState = (world: World, pool: Pool): string => (world.now < pool.busyUntil ? pool.busyWith : 'normal')

function tally(world: World, pool: Pool): Record<'Joining' | 'Initializing' | 'Normal' | 'Total', number> {
  const members = world.membersOf(pool.id)
  const Joining = members.filter((machine) => !isListed(world, machine)).length
  const inState = (state: string): number => members.filter((machine) => nodeState(world, machine) === state).length
  return { Joining, Initializing: inState('initializing') - Joining, Normal: inState('running'), Total: members.length }
}

/** A normal pool, as TKE 2018-05-25 lists it. It leaves out the mount point. */
export function poolView(world: World, pool: Pool): object {
  const { MountTarget: _, DesiredPodNumber, Labels: _labels, Taints: _taints, ...settings } = pool.settings
  return {
    NodePoolId: pool.id,
    ClusterInstanceId: pool.clusterId,
    LifeState: lifeState(world, pool),
    LaunchConfigurationId: launchIdOf(pool),
    AutoscalingGroupId: groupIdOf(pool),
    AutoscalingGroupStatus: pool.autoscale ? 'enabled' : 'disabled',
    MinNodesNum: pool.group.MinSize,
    MaxNodesNum: pool.group.MaxSize,
    DesiredNodesNum: pool.group.DesiredCapacity,
    NodeCountSummary: {
      AutoscalingAdded: tally(world, pool),
      ManuallyAdded: { Joining: 0, Initializing: 0, Normal: 0, Total: 0 },
    },
    DesiredPodNum: DesiredPodNumber ?? null,
    ...{ DockerGraphPath: '', UserScript: '', PreStartUserScript: '', Unschedulable: 0, ExtraArgs: { Kubelet: null } },
    ...settings,
    ...pool.fields,
  }
}

const NEWER_STATES: Record<string, string> = {
  creating: 'Creating',
  updating: 'Updating',
  deleting: 'Deleting',
  normal: 'Running',
}

/** A pool of either type, as TKE 2022-05-01 lists it. */
export function newerPoolView(world: World, pool: Pool): object {
  const { Name, Labels, Taints, Annotations, DeletionProtection, Tags } = pool.fields
  const common = {
    ...{ ClusterId: pool.clusterId, NodePoolId: pool.id, Name, Labels, Taints, Annotations, DeletionProtection },
    Tags: [{ ResourceType: 'machine', Tags }],
    Unschedulable: Boolean(pool.settings.Unschedulable),
    CreatedAt: isoTime(pool.createdAt),
  }
  if (!pool.native) {
    const Regular = { LaunchConfigurationId: launchIdOf(pool), AutoscalingGroupId: groupIdOf(pool) }
    return { ...common, Type: 'Regular', LifeState: lifeState(world, pool), Regular, Native: null }
  }
  const Native = {
    Scaling: { MinReplicas: pool.group.MinSize, MaxReplicas: pool.group.MaxSize, CreatePolicy: 'ZoneEquality' },
    Replicas: pool.group.DesiredCapacity,
    ReadyReplicas: tally(world, pool).Normal,
    EnableAutoscaling: pool.autoscale,
    SubnetIds: pool.group.SubnetIds,
    SecurityGroupIds: pool.launch.SecurityGroupIds,
    InstanceTypes: pool.launch.InstanceTypes,
    InstanceChargeType: pool.launch.InstanceChargeType,
    SystemDisk: pool.launch.SystemDisk,
    KeyIds: pool.launch.LoginSettings?.KeyIds ?? null,
  }
  return { ...common, Type: 'Native', LifeState: NEWER_STATES[lifeState(world, pool)], Native, Regular: null }
}

export function groupView(world: World, pool: Pool): object {
  const { SubnetIds, TerminationPolicies = ['OLDEST_INSTANCE'], ...group } = pool.group
  return {
    AutoScalingGroupId: groupIdOf(pool),
    AutoScalingGroupName: `tke-${pool.id}`,
    LaunchConfigurationId: launchIdOf(pool),
    InActivityStatus: world.now < (pool.activity?.endsAt ?? 0) ? 'IN_ACTIVITY' : 'NOT_IN_ACTIVITY',
    SubnetIdSet: SubnetIds,
    TerminationPolicySet: TerminationPolicies,
    ...{ DefaultCooldown: 300, RetryPolicy: 'IMMEDIATE_RETRY', MultiZoneSubnetPolicy: 'PRIORITY', ProjectId: 0 },
    ...{ LoadBalancerIdSet: [], ForwardLoadBalancerSet: [], Ipv6AddressCount: 0, SpotMixedAllocationPolicy: null },
    ServiceSettings: { ReplaceMonitorUnhealthy: false, ScalingMode: 'CLASSIC_SCALING' },
    ...group,
  }
}

export function launchView(pool: Pool): object {
  const { launch } = pool
  return {
    LaunchConfigurationId: launchIdOf(pool),
    LaunchConfigurationName: `tke-${pool.id}`,
    ...{ InstanceChargeType: 'POSTPAID_BY_HOUR', InstanceMarketOptions: null, CamRoleName: '', InstanceTags: [] },
    InstanceChargePrepaid: { Period: null, RenewFlag: null },
    HostNameSettings: { HostName: null, HostNameStyle: null },
    EnhancedService: { SecurityService: { Enabled: true }, MonitorService: { Enabled: true } },
    ...launch,
    InstanceType: launch.InstanceTypes[0],
    SystemDisk: { DiskType: 'CLOUD_PREMIUM', DiskSize: 50, ...launch.SystemDisk },
    DataDisks: (launch.DataDisks ?? []).map((disk) => ({ SnapshotId: null, Encrypt: null, ...disk })),
    InternetAccessible: {
      ...{ InternetChargeType: 'TRAFFIC_POSTPAID_BY_HOUR', InternetMaxBandwidthOut: 0, BandwidthPackageId: null },
      ...launch.InternetAccessible,
      PublicIpAssigned: hasPublicIp(launch),
    },
    LoginSettings: { KeyIds: launch.LoginSettings?.KeyIds ?? [] },
  }
}

export function activityView(world: World, pool: Pool): object[] {
  if (!pool.activity) return []
  const { ActivityId, ActivityType, endsAt, launched, failedIn } = pool.activity
  const isOver = world.now >= endsAt
  const failed = isOver && failedIn.length > 0
  const outcome = failed ? (launched > 0 ? 'PARTIALLY_SUCCESSFUL' : 'FAILED') : 'SUCCESSFUL'
  const Message = 'The specified instance type is sold out.'
  const Code = 'ResourceInsufficient.SpecifiedInstanceType'
  const InstanceType = pool.launch.InstanceTypes[0]
  return [
    {
      ...{ AutoScalingGroupId: groupIdOf(pool), ActivityId, ActivityType, EndTime: isOver ? isoTime(endsAt) : null },
      StatusCode: isOver ? outcome : 'RUNNING',
      StatusMessageSimplified: failed ? Message : 'Success',
      DetailedStatusMessageSet: failed
        ? [...new Set(failedIn)].map((Zone) => ({ Code, Zone, Message, InstanceType }))
        : [],
    },
  ]
}
