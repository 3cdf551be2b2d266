import { type ReactNode, useState } from 'react'
import type { DecisionInput } from '@/lib/services/approvals/views'
import type { PlanView } from '@/lib/services/plans/views'
import type { Action } from '../data/outcome'
import { lacking } from '../roles'
import { Button } from '../ui/button'
import { FormDialog } from '../ui/form-dialog'
import { Notice } from '../ui/notice'
import { TextField } from '../ui/text-field'

type Decide = Action<[planId: string, input: DecisionInput], unknown>

export interface Decisions {
  approve: Decide
  reject: Decide
}

export function ApprovalNotice({ plan, approve, reject }: Decisions & { plan: PlanView }): ReactNode {
  const [verb, setVerb] = useState<string>()
  const onClose = (): void => setVerb(undefined)
  if (!plan.approval) return null
  const { state, by, comment, own } = plan.approval
  if (state === 'approved' || state === 'rejected') {
    return (
      <Notice tone={state === 'approved' ? 'good' : 'warn'} title={`${by} ${state} this plan`}>
        {comment}
      </Notice>
    )
  }
  if (plan.operationId) return null

  const lacks = lacking(plan.role, plan.needs)
  const refusing = own ? 'Withdraw' : 'Reject'
  return (
    <>
      <Notice
        tone="busy"
        title="A second person must approve this plan"
        action={
          <div className="flex gap-2">
            <Button unavailable={lacks} onClick={() => setVerb(refusing)}>
              {refusing}
            </Button>
            <Button
              variant="primary"
              unavailable={own ? 'Nobody can approve a plan of their own.' : lacks}
              onClick={() => setVerb('Approve')}
            >
              Approve
            </Button>
          </div>
        }
      >
        {own
          ? `Send this page's address to a colleague with the ${plan.needs} role.`
          : `${plan.author} made it. An approval holds for exactly what is shown here.`}
      </Notice>
      {verb && (
        <FormDialog
          title={`${verb}: ${plan.title}`}
          verb={verb}
          action={(given) =>
            (verb === 'Approve' ? approve : reject)(plan.id, { comment: given('comment') || undefined })
          }
          onDone={onClose}
          onClose={onClose}
        >
          {() => (
            <TextField label="Comment" name="comment" maxLength={1000} help="Optional. It goes into the audit log." />
          )}
        </FormDialog>
      )}
    </>
  )
}
