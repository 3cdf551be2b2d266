import { stringify } from 'yaml'
import { database } from '@/db/client'
import { secretManifest } from '@/lib/core/connection-secret'
import { connectionFor } from '@/lib/engine/connections'
import { kindOf } from '@/lib/providers/specs'
import { writeAudit } from '@/lib/store/audit'
import { refOf } from '@/lib/store/inventory/resource'
import { type Caller, requireAdmin } from '../caller'
import { notFound } from '../errors'
import { resourceFor, storedSpec } from './internal'

/** The Secret that the field at `path` asks for, or the first. One that holds credentials is for admins, and is audited. */
export async function getConnectionSecret(
  caller: Caller,
  id: string,
  path?: string,
): Promise<{ fileName: string; yaml: string }> {
  const { row, account } = await resourceFor(caller, id, 'viewer')
  const kind = kindOf(row.kind)
  const target = kind.secretTargets?.(storedSpec(row)).find((item) => path === undefined || item.path === path)
  const connection = await connectionFor(account)
  if (!target || !connection.connectionDetails || row.goneAt) throw notFound('connection Secret')

  const { data, sensitive } = await connection.connectionDetails(refOf(row))
  if (sensitive) {
    requireAdmin(caller)
    await writeAudit(database(), caller, {
      action: 'resource.reveal-credentials',
      account,
      target: row,
      detail: { secret: target.name },
    })
  }
  // Kubernetes reads YAML 1.1, in which a bare `no` or `on` is not text.
  return {
    fileName: `${target.name}.yaml`,
    yaml: stringify(secretManifest(target, data), { version: '1.1', lineWidth: 0 }),
  }
}
