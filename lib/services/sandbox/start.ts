import { database } from '@/db/client'
import { writeAudit } from '@/lib/store/audit'
import { type Caller, requireAdmin } from '../caller'
import { ServiceError } from '../errors'
import { askLauncherForSandbox } from './launcher'

/** "Try the sandbox": answers once its accounts are connected and have been read. A second call changes nothing. */
export async function startSandbox(caller: Caller): Promise<void> {
  requireAdmin(caller)
  const failure = await askLauncherForSandbox()
  await writeAudit(database(), caller, { action: 'sandbox.start', outcome: failure ? 'failed' : 'done' })
  if (failure) throw new ServiceError('conflict', `The sandbox could not be started. ${failure}`)
}
