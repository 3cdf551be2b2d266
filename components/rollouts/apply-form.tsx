import { type FormEvent, type ReactNode, useState } from 'react'
import { count } from '@/lib/core/words'
import type { RolloutView } from '@/lib/services/rollouts/views'
import { posts } from '../data/posts'
import { useAction } from '../data/use-action'
import { Prompt } from '../plans/prompt'
import { Button } from '../ui/button'
import { RefusalNotice } from '../ui/notice'
import { TextField } from '../ui/text-field'

/** Typing more names than this would be done without reading them. */
const MAX_TYPED = 3

type Question = RolloutView['prompts'][number] & { covers: string[] }

function questionsOf({ prompts }: RolloutView): Question[] {
  const each = prompts.map((prompt) => ({ ...prompt, covers: [prompt.id] }))
  const typed = prompts.filter((prompt) => prompt.typed)
  if (typed.length <= MAX_TYPED) return each
  const text = typed.map((prompt) => `${prompt.typed}: ${prompt.text}`).join(' ')
  const all = { id: 'all', typed: count(typed.length, 'resource'), text, covers: typed.map(({ id }) => id) }
  return [...each.filter((prompt) => !prompt.typed), all]
}

export const NOT_YOURS = 'This needs the role that each of its items needs, on every account.'

export function ApplyForm({ rollout }: { rollout: RolloutView }): ReactNode {
  const { id, approval, totals, counts } = rollout
  const { run, pending, refusal } = useAction(posts.applyRollout)
  const [answers, setAnswers] = useState<Record<string, string | boolean>>({})
  const [note, setNote] = useState(rollout.note ?? '')
  const questions = questionsOf(rollout)
  const confirmed = questions.filter((question) => answers[question.id] === (question.typed ?? true))
  const lacksApproval = Boolean(approval?.missing)
  const unavailable = [
    !rollout.canSteer && NOT_YOURS,
    rollout.refusal,
    counts.waiting + counts.unchanged === 0 && 'Every item is skipped.',
    lacksApproval && approval?.isRequested && 'A second person must approve it first.',
    confirmed.length < questions.length && 'Confirm the above first.',
  ].find((reason) => typeof reason === 'string')

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault()
    if (unavailable) return
    const { ok } = await run(id, { confirm: confirmed.flatMap(({ covers }) => covers), note: note || undefined })
    // This form is below the last item, and the progress and Pause are above the first.
    if (ok) window.scrollTo({ top: 0 })
  }

  return (
    <form
      onSubmit={(event) => void submit(event)}
      aria-label="Apply"
      className="space-y-4 rounded-md border bg-panel p-4"
    >
      {questions.map(({ covers: _covers, ...prompt }) => (
        <Prompt key={prompt.id} {...prompt} onAnswer={(answer) => setAnswers({ ...answers, [prompt.id]: answer })} />
      ))}
      <TextField
        label="Note"
        help="Optional. A ticket or a commit, for the audit log."
        maxLength={500}
        value={note}
        onChange={({ target }) => setNote(target.value)}
      />
      {refusal?.code !== 'needs-approval' && <RefusalNotice refusal={refusal} />}
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p className="mr-auto text-faint text-sm max-sm:w-full">Nothing has been changed yet.</p>
        <Button
          type="submit"
          variant={totals.nodesDestroyed + totals.nodesDetached + totals.disksDestroyed > 0 ? 'danger' : 'primary'}
          busy={pending}
          unavailable={unavailable}
        >
          {lacksApproval && !approval?.isRequested ? 'Ask for approval' : 'Apply'}
        </Button>
      </div>
    </form>
  )
}
