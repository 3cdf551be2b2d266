import type { JsonObject } from '@/lib/core/json'
import { type Problem, warningAt } from '@/lib/core/problem'
import type { InstancesSpec } from './schema'

/** Other settings, such as ansible_ssh_common_args, can run commands on the machine of whoever runs Ansible. */
const HARMLESS_SETTING = /^ansible_(port|python_interpreter|ssh_private_key_file|become|become_user|become_method)$/

const isExported = (key: string): boolean => !key.startsWith('ansible_') || HARMLESS_SETTING.test(key)

export function ansibleProblems({ metadata = {} }: InstancesSpec): Problem[] {
  return Object.keys(metadata)
    .filter((key) => !isExported(key))
    .map((key) =>
      warningAt(
        'metadata',
        `${key} is left out of the inventory, as it steers how Ansible connects. Set it in your own variables.`,
      ),
    )
}

export function ansibleHost(
  { user, metadata = {} }: InstancesSpec,
  { fqdn, hostname }: JsonObject,
): { name?: string; variables: Record<string, string> } {
  const given = Object.entries(metadata).filter(([key]) => isExported(key))
  const name = fqdn ?? hostname
  return {
    name: typeof name === 'string' ? name : undefined,
    variables: Object.fromEntries(user ? [['ansible_user', user], ...given] : given),
  }
}
