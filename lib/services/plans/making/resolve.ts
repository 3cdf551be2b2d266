import { database } from '@/db/client'
import { info, type Remark } from '@/lib/core/consequences'
import type { Spec } from '@/lib/core/json'
import { driverOf } from '@/lib/core/kind-driver'
import { prune } from '@/lib/core/merge'
import type { Patch } from '@/lib/core/normalise'
import type { Problem } from '@/lib/core/problem'
import { shapeOf } from '@/lib/core/shape'
import { refuseBlocking } from '@/lib/services/errors'
import { keepingUnchanged, type SealedRow, sealSpec } from '@/lib/store/secrets'
import type { Subject } from './subject'

export interface Resolved {
  /** In the cloud's own spellings, with secrets as references. */
  after: Spec
  secrets: SealedRow[]
  notes: Remark[]
  warnings: Problem[]
}

/** Takes a valid spec, whose new secrets are still plain, to the form in which it is compared and stored. */
export async function resolveSpec(
  { connection, kind, ref }: Subject,
  spec: Spec,
  before: Spec | null,
  patch?: Patch,
): Promise<Resolved> {
  const shape = shapeOf(kind.schema)
  const resolution = (await driverOf(connection, kind.id).resolve?.({ ref, spec, before, patch })) ?? { spec }
  const { problems = [], notes = [] } = resolution
  refuseBlocking(problems)

  const kept = await keepingUnchanged(database(), shape, prune(shape, resolution.spec), before)
  const { spec: after, rows: secrets } = sealSpec(shape, kept, before)
  return { after, secrets, notes: notes.map(info), warnings: problems }
}
