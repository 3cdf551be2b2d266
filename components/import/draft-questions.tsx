import type { ReactNode } from 'react'
import { mapStrings } from '@/lib/core/json'
import { isPlaceholder } from '@/lib/core/normalise'
import { ACCOUNT_PATH, NAME_PATH } from '@/lib/core/problem'
import { fieldAt, shapeOf } from '@/lib/core/shape'
import { kindOf } from '@/lib/providers/specs'
import type { DraftView, FileProblemView } from '@/lib/services/imports/views'
import { choicesUrl, givenFor } from '../form/use-choices'
import { inOrder, type Reply } from './import-state'
import { Question } from './question'

interface QuestionsProps {
  replies: Reply[]
  onReply: (reply: Reply) => void
}

export const isAnswerable = ({ severity, path }: FileProblemView): boolean => severity === 'question' && path !== ''

const LABELS: Record<string, string> = { [NAME_PATH]: 'Name', [ACCOUNT_PATH]: 'Account' }

export function DraftQuestions({ draft, replies, onReply }: QuestionsProps & { draft: DraftView }): ReactNode {
  const { key: resource, accountId } = draft
  const open = draft.problems.filter(isAnswerable).map((question) => ({ resource, question, value: '' }))
  const shown = inOrder([...open, ...replies.filter((reply) => reply.resource === resource)])
  if (shown.length === 0) return null
  const { schema, clusterPath } = kindOf(draft.kind)
  const root = shapeOf(schema)
  const known = mapStrings(draft.spec, (text) => (isPlaceholder(text) ? '' : text))

  return (
    <div className="space-y-4 rounded-md border bg-panel p-3">
      {shown.map((reply) => {
        const { path } = reply.question
        const shape = path in LABELS ? undefined : fieldAt(root, path)
        const source = shape?.choices
        const url = source && accountId ? choicesUrl(accountId, source.catalog, givenFor(source, known)) : undefined
        return (
          <Question
            key={path}
            label={shape?.label ?? LABELS[path] ?? ''}
            name={shape && path}
            choicesUrl={url}
            isNeeded={path === clusterPath}
            {...{ reply, shape, onReply }}
          />
        )
      })}
    </div>
  )
}

/** A variable is asked for by itself when it would settle several fields, or how many resources there are. */
export function VariableQuestions({ drafts, replies, onReply }: QuestionsProps & { drafts: DraftView[] }): ReactNode {
  const asking = drafts.flatMap(({ problems }) => problems.filter(({ variable }) => variable))
  const uses = new Map<string | undefined, number>()
  for (const { variable, path } of asking) uses.set(variable, (uses.get(variable) ?? 0) + (path === '' ? 2 : 1))
  const open = asking
    .filter(({ variable }) => (uses.get(variable) ?? 0) > 1)
    .map((question) => ({ question, value: '' }))
  const shown = inOrder([...open.reverse(), ...replies.filter(({ resource }) => resource === undefined)])
  if (shown.length === 0) return null
  return (
    <section aria-label="Variables" className="space-y-4 rounded-md border bg-panel p-4">
      <h2 className="eyebrow">Variables</h2>
      {shown.map((reply) => (
        <Question key={reply.question.variable} label={reply.question.variable ?? ''} {...{ reply, onReply }} />
      ))}
    </section>
  )
}
