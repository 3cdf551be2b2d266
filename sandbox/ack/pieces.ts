import type { Table } from '../kit/store'
import { found, refuse } from './errors'
import { type Cloud, type Piece, save, type Tags } from './state'

/** A piece of network takes this share of the time of a cluster operation. */
const SHARE = 1 / 8

export const soon = (cloud: Cloud): number => Date.now() + cloud.operationMs * SHARE

export const isSettled = (piece: Piece): boolean => piece.readyAt <= Date.now() && piece.goneAt === undefined

export function statusOf(piece: Piece, pending = 'Pending'): string {
  return piece.goneAt !== undefined ? 'Deleting' : isSettled(piece) ? 'Available' : pending
}

export function newPiece(cloud: Cloud, prefix: string, region: string, name = '', tags: Tags = {}): Piece {
  return { id: cloud.newId(`${prefix}-`), name, region, tags, readyAt: soon(cloud) }
}

export function inRegion<Row extends { region: string }>(table: Table<Row>, region: string): Row[] {
  return table.values().filter((row) => row.region === region)
}

/** The piece with this id in this region, which must not be in a passing state. */
export function settled<Row extends Piece>(table: Table<Row>, region: string, id: string, noun: string): Row {
  const row = table.get(id)
  const piece = found(row?.region === region ? row : undefined, `Invalid${noun}Id.NotFound`, id)
  const code = noun === 'Vpc' ? 'IncorrectVpcStatus' : `IncorrectStatus.${noun}`
  return isSettled(piece) ? piece : refuse(code, `The status of ${id} does not allow this operation.`)
}

export function refuseWhileUsed(id: string, dependants: Record<string, boolean>): void {
  const [type] = Object.entries(dependants).find(([, exists]) => exists) ?? []
  if (type) refuse(`DependencyViolation.${type}`, `${id} is still in use by a resource of the type ${type}.`)
}

export function beginDeleting<Row extends Piece>(cloud: Cloud, table: Table<Row>, piece: Row): object {
  save(table, Object.assign(piece, { goneAt: soon(cloud) }))
  return {}
}

export function tagsView(tags: Tags, key = 'Key', value = 'Value'): object {
  return { Tag: Object.entries(tags).map((entry) => ({ [key]: entry[0], [value]: entry[1] })) }
}

/** Finishes the deletions and unbindings whose time has come. */
export function settleNetwork(cloud: Cloud): void {
  for (const table of [cloud.snatEntries, cloud.gateways, cloud.vswitches, cloud.vpcs]) {
    for (const piece of table.values())
      if (piece.goneAt !== undefined && piece.goneAt <= Date.now()) table.delete(piece.id)
  }
  for (const eip of cloud.eips.values()) {
    if (eip.unbinding && isSettled(eip)) save(cloud.eips, eip, { unbinding: undefined, boundTo: undefined })
  }
}
