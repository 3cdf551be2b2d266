import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { schedulePools } from '@/db/schema'
import type { Caller } from '../caller'
import { isServiceError, ServiceError } from '../errors'
import { resourceFor } from '../resources/internal'
import { applyRollout } from '../rollouts/apply'
import { createRollout } from '../rollouts/create'
import { getRollout } from '../rollouts/get'
import type { RolloutView } from '../rollouts/views'
import { atStake, chosenMembers, findMembers, scheduleFor } from './internal'
import { ALL_AT_ONCE, carryApprovals } from './running/order'

/** A wake that needs a confirmation, or an approval that no schedule of the pool holds, is answered still `planned`. */
async function wake(caller: Caller, ids: string[]): Promise<RolloutView> {
  const rollout = await createRollout(caller, { select: { ids }, change: { wake: true }, waves: ALL_AT_ONCE })
  if (rollout.confirmations.length > 0) return rollout
  await carryApprovals(
    caller,
    rollout.id,
    atStake(await findMembers(database(), isAmong(schedulePools.resourceId, ids))),
  )
  return applyRollout(caller, rollout.id).catch((error: unknown) => {
    if (!isServiceError(error) || error.code !== 'needs-approval') throw error
    return getRollout(caller, rollout.id)
  })
}

/** Plans and applies a wake in one call, as it only brings back what was there. */
export async function wakePool(caller: Caller, resourceId: string): Promise<RolloutView> {
  const { row } = await resourceFor(caller, resourceId, 'operator')
  if (!row.sleep) throw new ServiceError('conflict', `${row.name} is not asleep.`)
  return wake(caller, [row.id])
}

/** The same for all of a schedule's sleeping pools that the caller may operate. They stay awake until its next sleep. */
export async function wakeSchedule(caller: Caller, id: string): Promise<RolloutView> {
  const { members } = await scheduleFor(caller, id)
  const sleeping = atStake(chosenMembers(caller, members, undefined, ({ pool }) => pool.sleep !== null && !pool.goneAt))
  if (sleeping.length === 0) throw new ServiceError('conflict', 'None of its pools is asleep.')
  return wake(
    caller,
    sleeping.map(({ resourceId }) => resourceId),
  )
}
