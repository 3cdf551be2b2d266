import type { Controls } from '../kit/emulator'
import { addMachine, type MachineOrder } from './attach'
import { settleNetwork } from './network-resources'
import { nextVersion } from './offer'
import { nodeName, poolView } from './pool-views'
import { dropPool, grow, settlePool, shrink } from './scaling'
import { type Cloud, type Machine, type Pool, save, type TaskType } from './state'
import { settleTasks } from './tasks'

export interface AckControls {
  /** The next task of this type is accepted, and then fails. */
  failNextTask(target: { type: TaskType }): void
  /** The next task goes into this state and stays there, as when someone pauses or cancels it in the console. */
  interruptNextTask(target: { state: string }): void
  /** The service roles that the account has not granted to ACK. */
  setMissingRoles(target: { roles: string[] }): void
  /** Releases a machine that is in no pool, as when its subscription ends. */
  releaseMachine(target: { id: string }): void
  /** Buys a machine in ECS, outside any pool. One of the same name gives way. Answers its id. */
  buyMachine(target: MachineOrder): string
  /** A machine as the sandbox holds it, or `null` once it is released. */
  inspectMachine(target: { id: string }): Machine | null
}

export function settle(cloud: Cloud): void {
  settleTasks(cloud)
  settleNetwork(cloud)
}

export function controlsOf(cloud: Cloud): Controls & AckControls {
  /** By id or name. Of several with one name, the newest. */
  function find(wanted: string): Pool {
    settle(cloud)
    const pool = cloud.pools.values().findLast(({ id, name }) => id === wanted || name === wanted)
    if (!pool) throw new Error(`There is no node pool ${wanted}.`)
    return pool
  }

  return {
    inventory() {
      settle(cloud)
      const tables = {
        cluster: cloud.clusters,
        pool: cloud.pools,
        instance: cloud.machines,
        vpc: cloud.vpcs,
        vswitch: cloud.vswitches,
        'nat-gateway': cloud.gateways,
        eip: cloud.eips,
        'snat-entry': cloud.snatEntries,
        'security-group': cloud.securityGroups,
      }
      return Object.entries(tables).flatMap(([type, table]) =>
        table.values().map(({ id, name }) => ({ type, id, name })),
      )
    },
    inspect: ({ pool }) => structuredClone(poolView(cloud, find(pool))),
    resize({ pool: name, size }) {
      const pool = Object.assign(find(name), { target: size })
      shrink(cloud, pool)
      grow(cloud, pool, 'running')
      settlePool(cloud, pool)
    },
    remove: ({ pool }) => dropPool(cloud, find(pool)),
    upgrade({ pool: name }) {
      const pool = find(name)
      const cluster = cloud.clusters.get(pool.cluster)
      const version = nextVersion(pool.version) ?? pool.version
      // Nodes never run ahead of their control plane.
      if (cluster?.version === pool.version) save(cloud.clusters, cluster, { version })
      save(cloud.pools, pool, { version })
    },
    setObscureOption({ pool: name }) {
      const pool = find(name)
      pool.config.scaling_group.resource_pool_options = { strategy: 'PrivatePoolFirst' }
      save(cloud.pools, pool)
    },
    scriptStates({ pool: name, states }) {
      const pool = find(name)
      save(cloud.pools, pool, { script: { states: [...states], nodes: pool.machines.length } })
    },
    setNodeHealth({ node, healthy }) {
      const machine = cloud.machines.get(node) ?? cloud.machines.values().findLast((row) => nodeName(row) === node)
      if (!machine) throw new Error(`There is no node ${node}.`)
      save(cloud.machines, machine, { isSick: !healthy })
    },
    setStockOut({ zones }) {
      settle(cloud)
      cloud.conditions({ stockOut: zones })
      // A scaling group keeps trying to reach its size.
      for (const pool of cloud.pools.values()) if (pool.state === 'active') grow(cloud, pool, 'running')
    },
    setKeyRevoked: ({ revoked }) => void cloud.conditions({ isRevoked: revoked }),
    failNextTask: ({ type }) => void cloud.conditions({ doomed: [...cloud.conditions().doomed, type] }),
    interruptNextTask: ({ state }) => void cloud.conditions({ interruption: state }),
    setMissingRoles: ({ roles }) => void cloud.conditions({ missingRoles: roles }),
    buyMachine: (order) => addMachine(cloud, order).id,
    inspectMachine: ({ id }) => structuredClone(cloud.machines.get(id) ?? null),
    releaseMachine: ({ id }) => cloud.machines.delete(id),
  }
}
