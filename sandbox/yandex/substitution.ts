import type { NodeGroup } from '@yandex-cloud/nodejs-sdk/k8s-v1/node_group'
import type { Expanded, Machine } from './cloud'

/** Stand-ins that keep the result of an escape out of the next stage. */
const [OPEN, CLOSE] = ['\uFDD0', '\uFDD1']

function replaceFrom(text: string, values: Map<string, string>): string {
  return text.replace(/\{\{([^{}]+)\}\}|\{([^{}]+)\}/g, (whole, escaped?: string, plain?: string) => {
    const value = values.get(escaped ?? plain ?? '')
    if (value === undefined) return whole
    return escaped ? `${OPEN}${escaped}${CLOSE}` : value
  })
}

/** Four letters that differ for any 456,976 machines in a row. */
function shortIdOf(serial: number): string {
  const number = (serial * 104_729) % 26 ** 4
  return [3, 2, 1, 0].map((place) => String.fromCharCode(97 + (Math.floor(number / 26 ** place) % 26))).join('')
}

/** As an instance group does it: system variables first, then the user's. What is not defined stays, with no error. */
export function expandTemplate(
  group: NodeGroup,
  machine: Pick<Machine, 'serial' | 'zone' | 'index' | 'indexInZone'>,
): Expanded {
  const template = group.nodeTemplate
  const labelsOf = (owner: string, labels: Record<string, string> = {}): [string, string][] =>
    Object.entries(labels).map(([key, value]) => [`${owner}.labels.${key}`, value])
  const system = new Map([
    ['instance.index', String(machine.index)],
    ['instance.index_in_zone', String(machine.indexInZone)],
    ['instance.zone_id', machine.zone],
    ['instance.short_id', shortIdOf(machine.serial)],
    ['instance_group.id', group.instanceGroupId],
    ...labelsOf('instance', template?.labels),
    ...labelsOf('instance_group', group.labels),
  ])
  const user = new Map(group.variables.map(({ key, value }) => [key, value]))
  const expand = (text = ''): string =>
    text.includes('{')
      ? replaceFrom(replaceFrom(text, system), user).replaceAll(OPEN, '{').replaceAll(CLOSE, '}')
      : text
  const expandValues = (map: Record<string, string> = {}): Record<string, string> =>
    Object.fromEntries(Object.entries(map).map(([key, value]) => [key, expand(value)]))

  return {
    name: expand(template?.name || '{instance_group.id}-{instance.short_id}'),
    reservedPoolId: expand(template?.reservedInstancePoolId),
    placementGroupId: expand(template?.placementPolicy?.placementGroupId),
    labels: expandValues(template?.labels),
    metadata: expandValues(template?.metadata),
    dnsNames: (template?.networkInterfaceSpecs ?? [])
      .flatMap((card) => [card.primaryV4AddressSpec, card.primaryV6AddressSpec])
      .flatMap((address) => address?.dnsRecordSpecs ?? [])
      .map(({ fqdn }) => expand(fqdn)),
  }
}
