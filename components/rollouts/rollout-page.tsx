'use client'

import { Pause, Play, Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { describeTotals } from '@/lib/core/plan-cost'
import { isOpen } from '@/lib/core/rollout/rollout'
import { countWaves, describeCounts, describePace } from '@/lib/core/rollout/words'
import { count } from '@/lib/core/words'
import type { RolloutView } from '@/lib/services/rollouts/views'
import { posts } from '../data/posts'
import { queries } from '../data/queries'
import { useAction } from '../data/use-action'
import { useLiveView } from '../data/use-live'
import { paths } from '../paths'
import { StatusBadge } from '../status/badges'
import { Button } from '../ui/button'
import { ConfirmDialog } from '../ui/confirm-dialog'
import { Fact, Facts } from '../ui/facts'
import { Link } from '../ui/link'
import { RefusalNotice } from '../ui/notice'
import { Page } from '../ui/page'
import { Ago } from '../ui/time'
import { ApplyForm, NOT_YOURS } from './apply-form'
import { ApprovalNotice, DroppedNotice, StateNotice } from './notices'
import { PlanRolloutButton } from './plan-rollout-button'
import { WaveBar, Waves } from './waves'

function Totals({ rollout }: { rollout: RolloutView }): ReactNode {
  const { totals, items, counts, appliedAt, undoOf } = rollout
  const figure = (value: number, isDanger = false): ReactNode => (
    <span className={`font-medium text-xl tabular-nums ${isDanger && value > 0 ? 'text-bad' : ''}`}>{value}</span>
  )
  const costs = describeTotals(rollout.cost)
  return (
    <Facts>
      <Fact label="Resources">{figure(totals.resources)}</Fact>
      <Fact label="Waves">{figure(countWaves(items))}</Fact>
      <Fact label="Nodes rolled">{figure(totals.nodesRolled)}</Fact>
      <Fact label="Nodes destroyed">{figure(totals.nodesDestroyed, true)}</Fact>
      <Fact label="Nodes detached">{totals.nodesDetached > 0 && figure(totals.nodesDetached, true)}</Fact>
      <Fact label="Disks destroyed">{totals.disksDestroyed > 0 && figure(totals.disksDestroyed, true)}</Fact>
      <Fact label="Nodes added">
        {totals.nodesAdded + totals.unsized > 0 && (
          <>
            {figure(totals.nodesAdded)} {totals.unsized > 0 && `and those of ${count(totals.unsized, 'preview')}`}
          </>
        )}
      </Fact>
      <Fact label="Monthly cost" wide>
        {costs.length > 0 && (
          <div>
            {costs.map((line) => (
              <p key={line}>{line}</p>
            ))}
          </div>
        )}
      </Fact>
      <Fact label="Items">{describeCounts(counts)}</Fact>
      <Fact label={appliedAt ? 'Applied' : 'Planned'}>
        <Ago at={appliedAt ?? rollout.createdAt} /> by {rollout.appliedBy ?? rollout.author}
      </Fact>
      <Fact label="Note">{appliedAt && rollout.note}</Fact>
      <Fact label="Undoes">
        {undoOf && (
          <Link href={paths.rollout(undoOf)} className="underline">
            An earlier rollout
          </Link>
        )}
      </Fact>
    </Facts>
  )
}

/** The review while it is planned, and from then on its progress. */
export function RolloutPage({ initial }: { initial: RolloutView }): ReactNode {
  const rollout = useLiveView(queries.rollout(initial.id), initial)
  const { id, state, counts, items, appliedAt } = rollout
  const steering = useAction(async (verb: 'pause' | 'resume' | 'skip') => {
    const outcome = await { pause: posts.pauseRollout, resume: posts.resumeRollout, skip: posts.skipItems }[verb](id)
    return verb === 'skip' && outcome.ok ? posts.resumeRollout(id) : outcome
  })
  const [cancelling, setCancelling] = useState(false)
  const [skipping, setSkipping] = useState<number>()
  const skipped = items.find(({ position }) => position === skipping)
  const unavailable = rollout.canSteer ? undefined : NOT_YOURS
  const isStopped = state === 'paused' || state === 'halted'
  const busy = steering.pending

  const actions = (
    <>
      {isOpen(state) && (
        <Button unavailable={unavailable} onClick={() => setCancelling(true)}>
          {state === 'planned' ? 'Discard' : 'Cancel'}
        </Button>
      )}
      {appliedAt && (
        <PlanRolloutButton
          unavailable={unavailable ?? (state === 'running' ? 'Pause or cancel it first.' : undefined)}
          plan={() => posts.undoRollout(id)}
        >
          <Undo2 />
          Undo
        </PlanRolloutButton>
      )}
      {state === 'running' && (
        <Button busy={busy} onClick={() => void steering.run('pause')}>
          <Pause />
          Pause
        </Button>
      )}
      {isStopped && counts.failed > 0 && (
        <Button {...{ unavailable, busy }} onClick={() => void steering.run('skip')}>
          Skip and resume
        </Button>
      )}
      {isStopped && (
        <Button variant="primary" {...{ unavailable, busy }} onClick={() => void steering.run('resume')}>
          <Play />
          Resume
        </Button>
      )}
    </>
  )
  return (
    <Page
      title={rollout.title}
      trail={[{ label: 'Rollouts', href: paths.rollouts() }]}
      description={describePace(rollout.waves).join(' ')}
      badges={
        <span role="status" className="flex">
          <StatusBadge status={state} />
        </span>
      }
      actions={actions}
    >
      <RefusalNotice refusal={steering.refusal} />
      <StateNotice rollout={rollout} />
      {isOpen(state) && <ApprovalNotice rollout={rollout} />}
      <DroppedNotice dropped={rollout.dropped} />
      <Totals rollout={rollout} />
      {appliedAt && <WaveBar items={items} />}
      <Waves rollout={rollout} onSkip={rollout.canSteer && isOpen(state) ? setSkipping : undefined} />
      {state === 'planned' && <ApplyForm rollout={rollout} />}
      {cancelling && isOpen(state) && (
        <ConfirmDialog
          danger
          title="Cancel this rollout"
          verb="Cancel the rollout"
          action={() => posts.cancelRollout(id)}
          onClose={() => setCancelling(false)}
        >
          <p>What has not begun is left out, for good. What has begun runs to its end, and nothing is undone.</p>
        </ConfirmDialog>
      )}
      {skipped && (
        <ConfirmDialog
          title={`Skip ${skipped.name}`}
          verb="Skip it"
          action={() => posts.skipItems(id, { positions: [skipped.position] })}
          onClose={() => setSkipping(undefined)}
        >
          <p>This rollout leaves it as it is, and also skips any item that needs it.</p>
        </ConfirmDialog>
      )}
    </Page>
  )
}
