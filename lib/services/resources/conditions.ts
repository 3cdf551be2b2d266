import { listWords } from '@/lib/core/words'
import type { ResourceDetail } from './views'

type Condition = ResourceDetail['conditions'][number]
type Facts = Pick<ResourceDetail, 'phase' | 'state' | 'reason' | 'drift'>

const GONE = 'It no longer exists in the cloud.'
const UNREAD = 'It could not be read lately.'

function ready({ phase, state, reason }: Facts): Omit<Condition, 'type'> {
  switch (phase) {
    case 'ready':
      return { status: 'True', reason: 'Available', message: null }
    case 'creating':
      return { status: 'False', reason: 'Creating', message: null }
    case 'deleting':
      return { status: 'False', reason: 'Deleting', message: null }
    case 'gone':
      return { status: 'False', reason: 'Unavailable', message: GONE }
    case 'unknown':
      return { status: 'Unknown', reason: 'Unavailable', message: UNREAD }
    default:
      return { status: 'False', reason: 'Unavailable', message: reason ?? `The cloud reports ${state}.` }
  }
}

/** Crossplane would correct drift and call that a success. Nodeyard leaves drift alone, so it shows here. */
function synced({ phase, drift }: Facts): Omit<Condition, 'type'> {
  const drifted = drift.length > 0 && `Changed outside Nodeyard: ${listWords(drift.map(({ label }) => label))}.`
  const message = phase === 'gone' ? GONE : phase === 'unknown' ? UNREAD : drifted
  return message
    ? { status: 'False', reason: 'ReconcileError', message }
    : { status: 'True', reason: 'ReconcileSuccess', message: null }
}

/** A resource's state in the two conditions that Crossplane's users know. */
export function conditionsOf(facts: Facts): Condition[] {
  return [
    { type: 'Ready', ...ready(facts) },
    { type: 'Synced', ...synced(facts) },
  ]
}
