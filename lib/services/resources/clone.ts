import { type Spec, withoutPaths } from '@/lib/core/json'
import { mapSecrets } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'
import { kindOf } from '@/lib/providers/specs'
import type { Caller } from '../caller'
import { resourceFor, storedSpec } from './internal'

/** What a new resource like this one starts from. Secrets are typed again, and connection Secrets need names of their own. */
export async function cloneOf(caller: Caller, id: string): Promise<{ name: string; spec: Spec }> {
  const { row } = await resourceFor(caller, id, 'viewer')
  const kind = kindOf(row.kind)
  const spec = mapSecrets(shapeOf(kind.schema), storedSpec(row), () => undefined)
  const published = (kind.secretTargets?.(spec) ?? []).map(({ path }) => path)
  return { name: `${row.name}-copy`, spec: withoutPaths(spec, published) }
}
