import { and, eq, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database, type Queryable } from '@/db/client'
import { readTogether } from '@/db/read-together'
import { type Account, accounts, type Operation, operations, type Plan, plans, type StepRow, steps } from '@/db/schema'
import type { TargetedStep } from '@/lib/core/operation'
import { hasBegun } from '@/lib/core/step-state'

/** An operation with all that a worker needs to move it on. */
export interface Run {
  operation: Operation
  plan: Plan
  account: Account
  /** The first one that is not done. */
  step: StepRow | null
}

export type StepRun = Run & { step: StepRow }

/** The steps that are done, and the present one if any of it may have happened. */
export function begunSteps({ plan, step }: Pick<Run, 'plan' | 'step'>): TargetedStep[] {
  return step ? plan.steps.slice(0, step.position + Number(hasBegun(step))) : plan.steps
}

const PRESENT_POSITION = sql`(
  select min(s.position) from steps s where s.operation_id = ${operations.id} and s.state <> 'done')`

async function selectRuns(db: Queryable, ids: string[]): Promise<(id: string) => Run | undefined> {
  const runs = await db
    .select({ operation: operations, plan: plans, account: accounts, step: steps })
    .from(operations)
    .innerJoin(plans, eq(plans.id, operations.planId))
    .innerJoin(accounts, eq(accounts.id, operations.accountId))
    .leftJoin(steps, and(eq(steps.operationId, operations.id), eq(steps.position, PRESENT_POSITION)))
    .where(isAmong(operations.id, ids))
  return (id) => runs.find(({ operation }) => operation.id === id.toLowerCase())
}

export const loadRun = async (db: Queryable, id: string): Promise<Run | undefined> => (await selectRuns(db, [id]))(id)

/** The same for jobs, of which many run at once. */
export const nextRun = readTogether((ids: string[]) => selectRuns(database(), ids))
