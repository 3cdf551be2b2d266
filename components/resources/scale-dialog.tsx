import { type FormEvent, type ReactNode, useState } from 'react'
import { valueAt } from '@/lib/core/json'
import type { Kind } from '@/lib/core/kind'
import { count } from '@/lib/core/words'
import type { ResourceDetail } from '@/lib/services/resources/views'
import { useAction } from '../data/use-action'
import { PlanAccount } from '../plans/plan-dialog'
import { PlanReview } from '../plans/plan-review'
import { Button } from '../ui/button'
import { Dialog, DialogButtons } from '../ui/dialog'
import { Notice } from '../ui/notice'
import { TextField } from '../ui/text-field'
import type { ResourceActions } from './actions'

interface ScaleDialogProps {
  resource: ResourceDetail
  scale: NonNullable<Kind['scale']>
  actions: ResourceActions
  onClose: () => void
}

export function ScaleDialog({ resource, scale, actions, onClose }: ScaleDialogProps): ReactNode {
  const present = valueAt(resource.spec, scale.path)
  const [size, setSize] = useState(String(present ?? ''))
  const [error, setError] = useState<string>()
  const [stale, setStale] = useState<string>()
  const { run, pending, value: plan, reset } = useAction(actions.planScale)

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault()
    setStale(undefined)
    if (!/^\d+$/.test(size.trim())) return setError('Must be a whole number, 0 or more.')
    const outcome = await run(resource.id, { size: Number(size) })
    setError(outcome.ok ? undefined : (outcome.refusal.problems[0] ?? outcome.refusal).message)
  }

  return (
    <Dialog wide={plan !== undefined} title={plan?.title ?? `Scale ${resource.name}`} onClose={onClose}>
      {plan ? (
        <>
          <PlanAccount plan={plan} />
          <PlanReview
            plan={plan}
            apply={actions.apply}
            back={<Button onClick={reset}>Back</Button>}
            onStale={({ message }) => {
              setStale(message)
              reset()
            }}
          />
        </>
      ) : (
        <form onSubmit={(event) => void submit(event)} className="space-y-4">
          {stale && <Notice tone="bad">{stale}</Notice>}
          <TextField
            label={scale.unit.replace(/^./, (first) => first.toUpperCase())}
            help={`It has ${count(resource.nodes.wanted, 'node')} in all now.`}
            error={error}
            inputMode="numeric"
            autoFocus
            value={size}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setSize(target.value)}
          />
          <DialogButtons>
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant="primary" busy={pending}>
              Review plan
            </Button>
          </DialogButtons>
        </form>
      )}
    </Dialog>
  )
}
