import { adopt } from '@/lib/engine/adopt'
import type { Caller } from '../caller'
import { ServiceError } from '../errors'
import { getResource } from './get'
import { resourceFor } from './internal'
import type { ResourceDetail } from './views'

/** Starts managing a resource as it stands. Nothing is written to the cloud. */
export async function adoptResource(caller: Caller, id: string): Promise<ResourceDetail> {
  const { row, account } = await resourceFor(caller, id, 'editor')
  if (!(await adopt(caller, account, row))) throw new ServiceError('conflict', `${row.name} no longer exists.`)
  return getResource(caller, id)
}
