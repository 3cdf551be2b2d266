import { database, type Queryable } from '@/db/client'
import { loadRun, type Run } from '@/lib/engine/operation/run'
import { type Caller, requireRole } from '../caller'
import { notFound } from '../errors'
import { parseId } from '../input'

/** An operation, for someone who may steer it: that needs the role that applying its plan did. */
export async function runFor(caller: Caller, id: string, db: Queryable = database()): Promise<Run> {
  const run = await loadRun(db, parseId(id, 'operation'))
  if (!run) throw notFound('operation')
  requireRole(caller, run.account.id, run.plan.role, 'operation')
  return run
}
