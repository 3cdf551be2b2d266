import { ArrowRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Change } from '@/lib/core/diff'
import { leavesOf, shapeOf } from '@/lib/core/shape'
import { kindOf } from '@/lib/providers/specs'
import { EffectBadge } from '../status/badges'
import { Value, ValueRow, ValueRows } from '../ui/value'

interface ChangeListProps {
  /** Its id. */
  kind: string
  changes: Change[]
  /** `values` is for a new resource, which has no before. `drift` has no effects, as it has already happened. */
  show?: 'values' | 'drift' | 'effects'
}

export function ChangeList({ kind, changes, show = 'effects' }: ChangeListProps): ReactNode {
  const units = new Map(leavesOf(shapeOf(kindOf(kind).schema)).map(({ path, unit }) => [path, unit]))
  return (
    <ValueRows>
      {changes.map(({ path, label, before, after, effect }) => (
        <ValueRow key={path} label={label} name={path}>
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            {show !== 'values' && (
              <>
                <del className="text-faint no-underline">
                  <Value value={before} unit={units.get(path)} />
                </del>
                <ArrowRight className="size-3.5 shrink-0 text-faint" />
                <span className="sr-only">to</span>
              </>
            )}
            <span className="min-w-0 flex-auto">
              <Value value={after} unit={units.get(path)} />
            </span>
            {show === 'effects' && <EffectBadge effect={effect} />}
          </div>
        </ValueRow>
      ))}
    </ValueRows>
  )
}
