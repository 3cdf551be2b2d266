import type { Spec } from '@/lib/core/json'
import type { NodePreview } from '@/lib/core/kind'
import { NAME_PATH } from '@/lib/core/problem'
import { maskSecrets } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'
import { checkNew, mergeProblems } from '@/lib/core/validate'
import { kindOf } from '@/lib/providers/specs'
import { type Draft, type FileProblem, placeProblem } from './draft'

export interface CheckedDraft {
  /** With defaults, and with its secrets masked. */
  spec: Spec
  /** Such as "3 per zone in 3 zones: 9 nodes". `null` until the spec is sound enough to preview. */
  summary: string | null
  nodes: NodePreview[]
  /** What the kind's rules add to the draft's own problems. */
  problems: FileProblem[]
}

/** Checks a draft as a new resource, by every rule that needs no account. */
export function checkDraft(draft: Draft): CheckedDraft {
  const kind = kindOf(draft.kind)
  const shape = shapeOf(kind.schema)
  if (draft.delete) return { spec: maskSecrets(shape, draft.spec), summary: 'to be deleted', nodes: [], problems: [] }
  const { spec, problems } = checkNew(kind, draft.name, draft.spec)
  const added = mergeProblems(draft.problems, problems).slice(draft.problems.length)
  const isSound = kind.schema.safeParse(spec).success && !added.some(({ path }) => path === NAME_PATH)
  const preview = isSound ? kind.preview({ name: draft.name, spec, choices: {} }) : undefined
  return {
    spec: maskSecrets(shape, spec),
    summary: preview?.summary ?? null,
    nodes: preview?.nodes ?? [],
    problems: added.map((problem) => placeProblem(draft, problem)),
  }
}
