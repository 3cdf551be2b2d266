import { database } from '@/db/client'
import { kindOf } from '@/lib/providers/specs'
import { findResource } from '@/lib/store/inventory/resource'
import type { Caller } from '../caller'
import { ServiceError } from '../errors'
import { parseInput } from '../input'
import { planFor } from '../plans/get'
import { cloudIdentities, viewExport } from './internal'
import { type ExportView, type FormatQuery, formatQuery } from './views'

/** The resource as it will be once a plan is applied. */
export async function exportPlan(caller: Caller, id: string, input: FormatQuery): Promise<ExportView> {
  const { format } = parseInput(formatQuery, input)
  const { plan, account } = await planFor(caller, id)
  if (!plan.after) throw new ServiceError('conflict', 'This plan leaves no resource to export.')
  // A successor has no id in the cloud yet, and the present one's would soon import nothing.
  const row = plan.resourceId && !plan.successor ? await findResource(database(), plan.resourceId) : undefined
  const cloud = row ? (await cloudIdentities([row]))(row) : undefined
  return viewExport(
    [{ kind: kindOf(plan.kind), name: plan.name, account: account.name, spec: plan.after, cloud }],
    format,
  )
}
