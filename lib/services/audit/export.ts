import type { Caller } from '../caller'
import { type CsvColumns, csvOf } from '../csv'
import { listAudit } from './list'
import type { AuditFilter, AuditView } from './views'

const COLUMNS: CsvColumns<AuditView> = {
  at: (entry) => entry.at,
  actor: (entry) => entry.actor,
  action: (entry) => entry.action,
  outcome: (entry) => entry.outcome,
  account: (entry) => entry.account,
  target: (entry) => entry.target,
  before: (entry) => entry.before,
  after: (entry) => entry.after,
  detail: (entry) => entry.detail,
}

export function exportAudit(caller: Caller, filter: AuditFilter = {}): Promise<ReadableStream<Uint8Array>> {
  return csvOf(COLUMNS, (cursor) => listAudit(caller, { ...filter, limit: 1000, cursor }, false))
}
