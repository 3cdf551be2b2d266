import { sha256 } from '../kit/crypto'
import type { EmulatorContext } from '../kit/emulator'
import type { Table } from '../kit/store'
import type { Endpoint } from '../kubernetes/model'
import type { PoolConfig } from './pool-schema'

export type Tags = Record<string, string>

/** A network resource. It reports a passing state until `readyAt`, or is on its way out until `goneAt`. */
export interface NetworkResource {
  id: string
  name: string
  region: string
  tags: Tags
  readyAt: number
  goneAt?: number
}

type Vpc = NetworkResource & { cidr: string }
type Vswitch = NetworkResource & { vpc: string; cidr: string; zone: string }
export type NatGateway = NetworkResource & { vpc: string; vswitch: string; table: string }
export type Eip = NetworkResource & {
  address: string
  bandwidth: number
  charge: string
  boundTo?: string
  unbinding?: boolean
}
type SnatEntry = NetworkResource & { table: string; vswitch: string; address: string }
type SecurityGroup = NetworkResource & { vpc: string }

export interface Cluster {
  id: string
  name: string
  region: string
  type: 'ManagedKubernetes' | 'Kubernetes'
  spec: string
  state: string
  version: string
  created: number
  vpc: string
  vswitches: string[]
  securityGroup: string
  pods: string
  services: string
  nodeMask: string
  proxyMode: string
  isPublic: boolean
  isProtected: boolean
  autoUpgrade: { enabled?: boolean; channel?: string }
  tags: Tags
  masters: string[]
  addons?: string[]
  /** Set for Terway. */
  podVswitches?: string[]
  encryptionKey?: string
  hasRrsa?: boolean
  /** Reported as they were given. */
  settings?: { timezone?: string; resource_group_id?: string; cluster_domain?: string; ip_stack?: string }
  /** The security group was there before it, and stays. */
  borrowsGroup?: boolean
  maintenanceWindow?: { enable?: boolean; maintenance_time?: string; duration?: string; weekly_period?: string }
}

export interface Pool {
  id: string
  cluster: string
  name: string
  state: string
  version: string
  created: number
  /** What the scaling group aims for: the desired size, or the autoscaler's choice. */
  target: number
  config: PoolConfig
  machines: string[]
  /** State words to report before the true one, with the node count of that time. */
  script?: { states: string[]; nodes: number }
}

export interface Machine {
  id: string
  name: string
  region: string
  vpc: string
  vswitch: string
  zone: string
  address: string
  publicAddress?: string
  securityGroups: string[]
  type: string
  image?: string
  /** Set where the pool customises names. */
  nodeName?: string
  charge: string
  spot: string
  created: number
  state: 'initial' | 'running' | 'removing'
  isSick?: boolean
  isStopped?: boolean
  /** It was bought in ECS, and then added to its pool. */
  isAttached?: boolean
  /** How often its system disk has been replaced. */
  installs?: number
  dataDisks?: { id: string; isFormatted?: boolean }[]
}

export type TaskType =
  | 'cluster_create'
  | 'cluster_modify'
  | 'cluster_upgrade'
  | 'cluster_delete'
  | 'nodepool_create'
  | 'nodepool_update'
  | 'nodepool_upgrade'
  | 'nodepool_attach_nodes'
  | 'nodepool_remove_nodes'
  | 'nodepool_delete'

export interface Task {
  id: string
  type: TaskType
  cluster: string
  pool?: string
  version?: string
  keepsMachines?: boolean
  created: number
  dueAt: number
  /** `running`, `success` or `fail`, unless someone has paused or cancelled it. */
  state: string
  /** Set from the start on a task that has been told to fail. */
  error?: { code: string; message: string }
}

interface Conditions {
  stockOut: string[]
  isRevoked: boolean
  /** Each fails the next task of its type. */
  doomed: TaskType[]
  /** The state in which the next task stays. */
  interruption?: string
  missingRoles: string[]
}

export interface Cloud {
  /** Where a cluster's emulated Kubernetes API is, if the sandbox has them. */
  kubernetes?(clusterId: string): Endpoint
  operationMs: number
  /** `127.0.0.1:PORT`, once it serves. */
  address: string
  vpcs: Table<Vpc>
  vswitches: Table<Vswitch>
  gateways: Table<NatGateway>
  eips: Table<Eip>
  snatEntries: Table<SnatEntry>
  securityGroups: Table<SecurityGroup>
  clusters: Table<Cluster>
  pools: Table<Pool>
  machines: Table<Machine>
  tasks: Table<Task>
  /** The reply to each call that carried a ClientToken. */
  tokens: Table<{ request: string; reply: object }>
  conditions(change?: Partial<Conditions>): Conditions
  next(name: string): number
  /** The same ids in the same order in every new sandbox. */
  newId(prefix: string, length?: number): string
}

export const digest = (text: string, length: number): string => sha256(text).slice(0, length)

export function openCloud({ store, operationMs }: EmulatorContext): Cloud {
  const conditions = store.table<Conditions>('ack.conditions')
  const next = (name: string): number => store.next(`ack.${name}`)
  return {
    operationMs,
    address: '',
    vpcs: store.table('ack.vpcs'),
    vswitches: store.table('ack.vswitches'),
    gateways: store.table('ack.gateways'),
    eips: store.table('ack.eips'),
    snatEntries: store.table('ack.snat-entries'),
    securityGroups: store.table('ack.security-groups'),
    clusters: store.table('ack.clusters'),
    pools: store.table('ack.pools'),
    machines: store.table('ack.machines'),
    tasks: store.table('ack.tasks'),
    tokens: store.table('ack.tokens'),
    conditions(change) {
      const present = { stockOut: [], isRevoked: false, doomed: [], missingRoles: [], ...conditions.get('all') }
      return change ? conditions.set('all', { ...present, ...change }) : present
    },
    next,
    newId: (prefix, length = 21) => `${prefix}${digest(`${prefix}${next(prefix)}`, length)}`,
  }
}

export function save<Row extends { id: string }>(table: Table<Row>, row: Row, change?: Partial<Row>): Row {
  return table.set(row.id, Object.assign(row, change))
}

export const poolsOf = (cloud: Cloud, cluster: string): Pool[] =>
  cloud.pools.values().filter((pool) => pool.cluster === cluster)

export const machinesOf = (cloud: Cloud, ids: string[]): Machine[] => ids.flatMap((id) => cloud.machines.get(id) ?? [])
