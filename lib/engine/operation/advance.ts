import { database } from '@/db/client'
import { enqueue } from '@/lib/store/jobs'
import { log } from '@/lib/store/log'
import { withFairShare } from '../fair-share'
import { observeResource } from '../observe'
import type { Timing } from '../timing'
import { takeTurn } from './queue'
import { confirmResult } from './result'
import { nextRun, type Run } from './run'
import { moveStep } from './step'

/** One job of an operation: it goes as far as it can without waiting. Running it twice, even at once, is harmless. */
export async function advanceOperation(operationId: string, timing: Timing, stopping?: AbortSignal): Promise<void> {
  const run = await nextRun(operationId)
  if (!run) return
  await withFairShare(run.operation, async (hasWaited) =>
    advance(operationId, hasWaited ? await nextRun(operationId) : run, timing, stopping),
  )
}

async function advance(
  operationId: string,
  first: Run | undefined,
  timing: Timing,
  stopping?: AbortSignal,
): Promise<void> {
  for (let run = first; !stopping?.aborted; run = await nextRun(operationId)) {
    if (!run) return
    if (!(await takeTurn(run))) return
    if (!run.step) return confirmResult(run, timing)

    const next = await moveStep({ ...run, step: run.step }, timing)
    if (next === 'polling') await showProgress(run)
    if (next !== 'go-on') return
  }
  await enqueue(database(), 'advance', operationId)
}

/** The polls of a step's first seconds come quickly, and a read of every node is worth its calls about every 2 s. */
const POLLS_PER_READ = 8
const EARLY_MS = 10_000

/** Lets the pages show nodes coming and going while the cloud works. */
async function showProgress({ operation, plan, account, step }: Run): Promise<void> {
  if (!step?.startedAt || plan.action === 'clean-up') return
  if (Date.now() - step.startedAt.getTime() < EARLY_MS && step.claim % POLLS_PER_READ !== 0) return
  const ref = plan.steps[step.position]?.target === 'successor' ? operation.successor : operation.ref
  if (!ref?.cloudId) return
  await observeResource(account, ref).catch((error: unknown) => {
    log.debug({ operationId: operation.id, err: error }, 'the resource could not be read during its operation')
  })
}
