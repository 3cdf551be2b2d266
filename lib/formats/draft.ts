import type { Patch } from '@/lib/core/normalise'
import type { Problem } from '@/lib/core/problem'
import type { Place } from './source'

export interface FileProblem extends Problem {
  /** The name of the resource. `null` for a problem of a whole file. */
  resource: string | null
  file: string | null
  line: number | null
  /** The Terraform or shell variable that would answer this question. */
  variable?: string
}

/** A resource as a file asks for it. */
export interface Draft extends Place {
  /** Tells it from the other drafts of the same files, and stays the same when they are read again. */
  key: string
  /** What its file calls it, such as a Terraform address. */
  label: string
  kind: string
  /** Empty while it is a question. */
  name: string
  account?: string
  /** Normalised, without defaults, and with its secrets still plain. */
  spec: Patch
  delete?: true
  /** Paths that count when the resource is created, and are left alone once it exists. */
  ignoreChanges?: string[]
  /** What reading it found. The kind's own rules have not run. */
  problems: FileProblem[]
  /** What its tool lets go unsaid, and has to be asked only if the resource is new. */
  ifNew: FileProblem[]
  /** Where each path of the spec was written. */
  places: Map<string, Place>
}

export function fileProblem(severity: Problem['severity'], message: string, at?: Place): FileProblem {
  return { severity, resource: null, path: '', message, file: at?.file ?? null, line: at?.line ?? null }
}

type Placed = Pick<Draft, 'name' | 'label' | 'places' | 'file' | 'line'>

/** Puts a problem at the line of its field, or of the nearest block that encloses it. */
export function placeProblem(draft: Placed, problem: Problem): FileProblem {
  let path = problem.path
  while (path !== '' && !draft.places.has(path)) path = path.slice(0, Math.max(0, path.lastIndexOf('.')))
  const { file, line } = (path !== '' && draft.places.get(path)) || draft
  return { ...problem, resource: draft.name || draft.label, file, line }
}
