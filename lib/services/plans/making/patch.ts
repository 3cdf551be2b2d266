import type { Kind } from '@/lib/core/kind'
import { normalise, type Patch } from '@/lib/core/normalise'
import type { Problem } from '@/lib/core/problem'
import { MASK, mapSecrets } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'

/** A masked secret is dropped, since it means "unchanged". */
export function readPatch(kind: Kind, input: unknown): { patch: Patch; problems: Problem[] } {
  const shape = shapeOf(kind.schema)
  const { patch, problems } = normalise(shape, input)
  return { patch: mapSecrets(shape, patch, (text) => (text === MASK ? undefined : text)), problems }
}
