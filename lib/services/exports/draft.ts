import { prune, withDefaults } from '@/lib/core/merge'
import { normalise } from '@/lib/core/normalise'
import { shapeOf } from '@/lib/core/shape'
import { findKind } from '@/lib/providers/specs'
import type { Caller } from '../caller'
import { notFound } from '../errors'
import { parseInput } from '../input'
import { resourceFor } from '../resources/internal'
import { cloudIdentities, viewExport } from './internal'
import { type DraftExport, draftExport, type ExportView } from './views'

/** A spec that is still being written. A value that cannot be read is left out, as the form already points at it. */
export async function exportDraft(caller: Caller, input: DraftExport): Promise<ExportView> {
  const { format, name, account, resource, ...draft } = parseInput(draftExport, input)
  const kind = findKind(draft.kind)
  if (!kind) throw notFound('kind')
  const shape = shapeOf(kind.schema)
  const { patch } = normalise(shape, draft.spec)
  if (!resource) return viewExport([{ kind, name, account, spec: withDefaults(shape, patch) }], format)
  const { row } = await resourceFor(caller, resource, 'viewer')
  const cloud = (await cloudIdentities([row]))(row)
  return viewExport([{ kind, name, account, spec: prune(shape, patch), cloud }], format)
}
