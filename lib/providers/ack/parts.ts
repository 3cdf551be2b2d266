import { orNull } from '@/lib/core/cloud-error'
import type { JsonObject } from '@/lib/core/json'
import type { Part } from '@/lib/core/observation'
import type { Api } from './api/client'
import { findByIds, listSecurityGroups } from './api/machines'
import { listEips, listGateways, listSnatEntries, listVpcs, listVswitches } from './api/network'
import type { Node } from './api/pools'

export type PieceType = 'vpc' | 'vswitch' | 'nat-gateway' | 'eip' | 'snat-entry' | 'security-group'

/** What Nodeyard can remove again, as opposed to a subscription machine or a disk with data on it. */
export type Piece = Part & {
  type: PieceType
  detail: { region: string; vpc?: string; table?: string; vswitch?: string }
}

export type PieceRow = { Status?: string; InstanceId?: string }

interface PieceApi {
  product: 'vpc' | 'ecs'
  removal: string
  idKey: string
  list(api: Api, region: string, filter: JsonObject): Promise<object[]>
}

/** In the order of removal, which is the reverse of creation. */
const PIECES: Record<PieceType, PieceApi> = {
  'snat-entry': { product: 'vpc', removal: 'DeleteSnatEntry', idKey: 'SnatEntryId', list: listSnatEntries },
  eip: { product: 'vpc', removal: 'ReleaseEipAddress', idKey: 'AllocationId', list: listEips },
  'nat-gateway': { product: 'vpc', removal: 'DeleteNatGateway', idKey: 'NatGatewayId', list: listGateways },
  'security-group': {
    product: 'ecs',
    removal: 'DeleteSecurityGroup',
    idKey: 'SecurityGroupId',
    list: listSecurityGroups,
  },
  vswitch: { product: 'vpc', removal: 'DeleteVSwitch', idKey: 'VSwitchId', list: listVswitches },
  vpc: { product: 'vpc', removal: 'DeleteVpc', idKey: 'VpcId', list: listVpcs },
}

const isPiece = (part: Part): part is Piece => Object.hasOwn(PIECES, part.type)

export function inRemovalOrder(parts: Part[]): Piece[] {
  return Object.keys(PIECES).flatMap((type) =>
    parts
      .filter(isPiece)
      .filter((part) => part.type === type)
      .reverse(),
  )
}

const addressOf = ({ type, cloudId, detail }: Piece): JsonObject => ({
  [PIECES[type].idKey]: cloudId,
  SnatTableId: type === 'snat-entry' ? detail.table : undefined,
})

export async function findPiece(api: Api, piece: Piece): Promise<PieceRow | undefined> {
  return (await orNull(PIECES[piece.type].list(api, piece.detail.region, addressOf(piece))))?.[0]
}

/** Never forced, so that Alibaba refuses while anything of someone else's depends on it. */
export function removePiece(api: Api, piece: Piece): Promise<{ RequestId?: string }> {
  const { product, removal } = PIECES[piece.type]
  return api[product](piece.detail.region, removal, addressOf(piece))
}

/** Alibaba never releases a subscription machine with its pool or cluster. */
export function prepaidParts(region: string, nodes: Node[]): Part[] {
  return nodes
    .filter((node) => node.instanceChargeType === 'PrePaid' && node.instanceId)
    .map((node) => ({
      type: 'instance',
      cloudId: node.instanceId ?? '',
      label: `Prepaid machine ${node.nodeName || node.instanceId}`,
      note: `It is paid for until ${node.expiredTime?.slice(0, 10)}, and may renew. Unsubscribe from it in the ECS console.`,
      detail: { region, refusal: 'Nodeyard ends no subscription. Use the ECS console.' },
    }))
}

async function presentIds(api: Api, parts: Part[], noun: 'Instance' | 'Disk'): Promise<string[]> {
  const wanted = parts.filter((part) => part.type === noun.toLowerCase())
  const regions = new Set(wanted.map((part) => String(part.detail?.region)))
  const found = [...regions].map((region) => {
    const ids = wanted.filter((part) => part.detail?.region === region).map((part) => part.cloudId)
    return findByIds<Record<string, string>>(api, region, noun, ids)
  })
  return (await Promise.all(found)).flat().flatMap((row) => row[`${noun}Id`] ?? [])
}

export async function presentParts(api: Api, parts: Part[]): Promise<string[]> {
  const pieces = parts.filter(isPiece).map(async (piece) => ((await findPiece(api, piece)) ? [piece.cloudId] : []))
  return (await Promise.all([...pieces, presentIds(api, parts, 'Instance'), presentIds(api, parts, 'Disk')])).flat()
}
