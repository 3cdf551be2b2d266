import * as z from 'zod'
import { text } from '@/lib/core/field'
import type { Spec } from '@/lib/core/json'
import { flag, optional } from './optional'
import { distinct, MAX_POOL_NODES } from './rules'

const existing = { group: 'Machines', rare: true } as const
const whenAttaching = {
  group: 'Machines',
  writeOnly: true,
  when: (spec: Spec) => spec.instances !== undefined,
} as const

/** Machines that someone bought in ECS, and lends to the pool. */
export const attachFields = {
  instances: optional(
    distinct(text(/^i-[a-z0-9-]+$/, 'Must be an ECS instance id, starting with i-.'), MAX_POOL_NODES),
    'Attached machines',
    "Running ECS machines of the cluster's VPC that join as nodes. Joining erases a machine's system disk. One that is taken off the list leaves the cluster, and is not released.",
    { ...existing, unordered: true, choices: { catalog: 'attachable-machines', given: ['cluster_id'] } },
  ),
  format_disk: flag(
    'Format a data disk when attaching',
    'As a machine is attached, its last data disk may be erased to hold containers and images.',
    whenAttaching,
  ),
  keep_instance_name: optional(
    z.boolean(),
    'Keep names when attaching',
    'Off, Alibaba renames a machine in ECS as it is attached.',
    { ...whenAttaching, default: true },
  ),
}

export const ATTACH_PATHS = Object.keys(attachFields)
