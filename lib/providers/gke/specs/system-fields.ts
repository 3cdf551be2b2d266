import * as z from 'zod'
import { field, text } from '@/lib/core/field'
import { upperCase } from '@/lib/core/values'
import { GROUPS } from './groups'

const rolled = { group: GROUPS.system, effect: 'roll' } as const

const kubeletConfig = z.strictObject({
  cpuManagerPolicy: field(z.enum(['none', 'static']).optional(), {
    label: 'CPU manager policy',
    help: 'With static, Guaranteed pods that ask for whole CPUs get cores of their own.',
    placeholder: 'none',
  }),
  cpuCfsQuota: field(z.boolean().optional(), {
    label: 'Enforce CPU limits',
    help: 'Throttles a container that reaches its CPU limit. On unless you turn it off.',
  }),
  cpuCfsQuotaPeriod: field(text(/^\d+(\.\d+)?(ns|us|µs|ms|s)$/, 'Must be a duration, such as 100ms.').optional(), {
    label: 'CPU limit period',
    help: 'The span over which CPU limits are counted, from 1ms to 1s.',
    placeholder: '100ms',
  }),
  podPidsLimit: field(z.int().min(1024).max(4194303).optional(), {
    label: 'Processes per pod',
    help: 'The most processes that one pod may run.',
  }),
})

const linuxNodeConfig = z.strictObject({
  sysctls: field(z.record(text(/^[a-z][\w.-]+$/, 'Must be a kernel parameter.'), z.string()).optional(), {
    label: 'Kernel parameters',
    help: 'Set on every node. GKE allows only some, such as net.core.somaxconn.',
  }),
  cgroupMode: field(z.enum(['CGROUP_MODE_V1', 'CGROUP_MODE_V2']).optional(), {
    label: 'cgroup version',
    help: 'The version of control groups that the nodes use.',
    placeholder: 'Chosen by GKE',
    accept: upperCase,
  }),
})

/** The part of `nodeConfig` that tunes the software on a node. */
export const systemFields = {
  kubeletConfig: field(kubeletConfig.optional(), { ...rolled, label: 'Kubelet', help: 'Settings of the node agent.' }),
  linuxNodeConfig: field(linuxNodeConfig.optional(), { ...rolled, label: 'Linux', help: 'Settings of the kernel.' }),
}
