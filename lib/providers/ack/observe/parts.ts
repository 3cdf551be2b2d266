import type { ObservedNode, Part } from '@/lib/core/observation'
import type { Api } from '../api/client'
import { findDisks, findInstances } from '../api/machines'
import { findNetworkPart, isNetworkPart } from '../api/network-parts'

export const isPrepaid = ({ facts }: ObservedNode): boolean => facts?.instance_charge_type === 'PrePaid'

/** The pool did not buy it, so it is never released and is no leftover. */
export const isAttached = ({ facts }: ObservedNode): boolean => facts?.attached === true

export const isReleased = (node: ObservedNode): boolean => !isPrepaid(node) && !isAttached(node)

export const idsOf = (nodes: ObservedNode[]): string[] => nodes.map(({ cloudId }) => cloudId)

/** Alibaba never releases a subscription machine with its pool or cluster. */
export function prepaidParts(region: string, nodes: ObservedNode[]): Part[] {
  return nodes
    .filter((node) => isPrepaid(node) && !isAttached(node))
    .map(({ cloudId, name, facts }) => ({
      type: 'instance',
      cloudId,
      label: `Prepaid machine ${name}`,
      note: `It is paid for until ${String(facts?.expired_time).slice(0, 10)}, and may renew. Unsubscribe from it in the ECS console.`,
      detail: { region, refusal: 'Nodeyard ends no subscription. Use the ECS console.' },
    }))
}

async function presentInRegion(api: Api, region: string, parts: Part[]): Promise<string[]> {
  const ofType = (type: string): string[] => parts.filter((part) => part.type === type).map((part) => part.cloudId)
  const [instances, disks, network] = await Promise.all([
    findInstances(api, region, ofType('instance')),
    findDisks(api, region, ofType('disk')),
    Promise.all(
      parts.filter(isNetworkPart).map(async (part) => ((await findNetworkPart(api, part)) ? [part.cloudId] : [])),
    ),
  ])
  return [...instances.map((row) => row.InstanceId), ...disks.map((row) => row.DiskId), ...network.flat()]
}

export async function presentParts(api: Api, parts: Part[]): Promise<string[]> {
  const byRegion = [...new Set(parts.map((part) => String(part.detail?.region)))].map((region) =>
    presentInRegion(
      api,
      region,
      parts.filter((part) => part.detail?.region === region),
    ),
  )
  return (await Promise.all(byRegion)).flat()
}
