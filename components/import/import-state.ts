import { useEffect, useState } from 'react'
import type { FileProblemView, ImportInput } from '@/lib/services/imports/views'

export type ImportFile = ImportInput['files'][number]

/** A question that is being answered. It is kept, as the server no longer asks it once it has the answer. */
export interface Reply {
  /** A draft's key. Unset where the question is about a variable. */
  resource?: string
  question: FileProblemView
  /** `null` leaves the field unset, and the empty text is no answer yet. */
  value: string | null
}

export interface ImportState {
  pasted: string
  files: ImportFile[]
  varFiles: string[]
  replies: Reply[]
}

export const NOTHING: ImportState = { pasted: '', files: [], varFiles: [], replies: [] }

/** In memory alone, as files may hold passwords. It outlives a visit to an operation, but not a reload or another person's sign-in. */
let kept = { personId: '', state: NOTHING }

export function useImportState(personId: string): [ImportState, (changes: Partial<ImportState>) => void] {
  const [state, setState] = useState(kept.personId === personId ? kept.state : NOTHING)
  useEffect(() => {
    kept = { personId, state }
  }, [personId, state])
  return [state, (changes) => setState((present) => ({ ...present, ...changes }))]
}

export const idOf = ({ resource, question }: Omit<Reply, 'value'>): string =>
  resource === undefined ? `variable ${question.variable}` : `${resource} ${question.path}`

export function withReply(replies: Reply[], reply: Reply): Reply[] {
  return [...replies.filter((other) => idOf(other) !== idOf(reply)), reply]
}

export function inputOf({ pasted, files, varFiles, replies }: ImportState): ImportInput {
  const given = replies.filter(({ value }) => value !== '')
  return {
    files: pasted.trim() === '' ? files : [...files, { path: 'pasted', text: pasted }],
    varFiles: varFiles.filter((chosen) => files.some(({ path }) => path === chosen)),
    variables: Object.fromEntries(
      given.flatMap(({ resource, question, value }) => (resource ? [] : [[question.variable, value]])),
    ),
    answers: given.flatMap(({ resource, question: { path }, value }) => (resource ? [{ resource, path, value }] : [])),
  }
}

/** The questions that are open, with those that have been answered kept in their places. */
export function inOrder(replies: Reply[]): Reply[] {
  const distinct = [...new Map(replies.map((reply) => [idOf(reply), reply])).values()]
  const rank = ({ question: { path, line } }: Reply): number => (path.startsWith('$') ? 0 : (line ?? 0))
  return distinct.sort((a, b) => rank(a) - rank(b) || idOf(a).localeCompare(idOf(b), 'en', { numeric: true }))
}
