import clsx from 'clsx'
import type { ReactNode } from 'react'
import { count } from '@/lib/core/words'
import { Button } from '../ui/button'
import type { Axis, DrawnRange } from './layout'

export interface RangeActions {
  /** Brings a range's field into view. */
  onSeek: (path: string) => void
  onUse: (path: string, cidr: string) => void
}

export function RangeAxis({ axis, ...actions }: { axis: Axis } & RangeActions): ReactNode {
  return (
    <div className="space-y-2 border-t px-4 py-3">
      <p aria-hidden className="flex justify-between font-mono text-faint text-xs">
        <span>{axis.from}</span>
        <span>{axis.to}</span>
      </p>
      <ul aria-label={`From ${axis.from} to ${axis.to}`} className="space-y-2">
        {axis.ranges.map((range) => (
          <RangeRow key={range.path} range={range} {...actions} />
        ))}
        {axis.crowd.length > 0 && (
          <li className="space-y-1 text-faint text-sm">
            <p>{count(axis.crowd.length, 'more range')} in use</p>
            <Track ranges={axis.crowd} />
          </li>
        )}
      </ul>
    </div>
  )
}

function RangeRow({ range, onSeek, onUse }: { range: DrawnRange } & RangeActions): ReactNode {
  const { path, label, cidr, existing, implied, capacity, problem, proposal } = range
  const origin = existing ? 'in use' : implied ? 'chosen for you' : undefined
  return (
    <li className="space-y-1 text-sm">
      <p className="flex flex-wrap items-baseline gap-x-2">
        {existing ? (
          <span className="wrap-anywhere text-soft">{label}</span>
        ) : (
          <SeekButton {...{ path, label, onSeek }} />
        )}
        <span className="font-mono text-xs" title={count(range.addresses, 'address', 'addresses')}>
          {cidr}
        </span>
        <span className="grow text-faint text-xs">{origin}</span>
        {capacity && <span className="text-faint text-xs">{capacity}</span>}
      </p>
      <Track ranges={[range]} />
      {problem && (
        <p role="status" className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1 pt-0.5 text-bad">
          {problem}
          {proposal && <UseButton {...{ path, label, proposal, onUse }} />}
        </p>
      )}
    </li>
  )
}

type Named = Pick<DrawnRange, 'path' | 'label'>

export function SeekButton({ path, label, onSeek }: Named & Pick<RangeActions, 'onSeek'>): ReactNode {
  return (
    <button type="button" className="link font-medium" onClick={() => onSeek(path)}>
      {label}
    </button>
  )
}

type UseButtonProps = Named & Pick<RangeActions, 'onUse'> & { proposal: string }

export function UseButton({ path, label, proposal, onUse }: UseButtonProps): ReactNode {
  return (
    <Button size="small" aria-label={`Use ${proposal} for ${label}`} onClick={() => onUse(path, proposal)}>
      Use <span className="font-mono text-xs">{proposal}</span>
    </Button>
  )
}

/** A range too small to see at this scale is drawn as a sliver. */
const SLIVER = '3px'

function Track({ ranges }: { ranges: DrawnRange[] }): ReactNode {
  return (
    <div aria-hidden className="relative h-2 overflow-hidden rounded-xs bg-line">
      {ranges.map(({ path, offset, width, problem, existing }) => (
        <span
          key={path}
          className={clsx(
            'absolute inset-y-0',
            problem ? 'hatched bg-bad-fill' : existing ? 'bg-control' : 'bg-good-fill',
          )}
          style={{ left: `min(${offset * 100}%, 100% - ${SLIVER})`, width: `max(${width * 100}%, ${SLIVER})` }}
        />
      ))}
    </div>
  )
}
