import type { ReactNode } from 'react'
import { valueAt } from '@/lib/core/json'
import type { Kind } from '@/lib/core/kind'
import { useFormState } from '../form/form-state'
import { useLoadedChoices } from '../spec-form/use-loaded-choices'
import { layOut } from './layout'
import { RangeAxis, SeekButton, UseButton } from './range-axis'

/** A new cluster's address ranges, beside those already in its network, as the form is typed in. */
export function CidrPlanner({ kind }: { kind: Kind }): ReactNode {
  const { reading, seek, setValue } = useFormState()
  const choices = useLoadedChoices()
  const { axes, offers } = layOut(kind.ranges?.(reading.spec, choices) ?? [])

  function write(path: string, cidr: string): void {
    const [, listPath, position] = /^(.+)\.(\d+)$/.exec(path) ?? []
    const list = listPath ? valueAt(reading.spec, listPath) : undefined
    if (!listPath) setValue(path, cidr)
    else if (Array.isArray(list)) setValue(listPath, list.with(Number(position), cidr))
  }

  if (axes.length + offers.length === 0) return null
  return (
    <section aria-label="Address plan" className="rounded-md border bg-panel">
      <div className="flex flex-wrap items-baseline justify-between gap-x-3 px-4 py-3">
        <h2 className="eyebrow">Address plan</h2>
        {axes.length > 0 && <p className="text-faint text-xs">All bars are to one scale</p>}
      </div>
      {axes.map((axis) => (
        <RangeAxis key={axis.ranges[0]?.path} axis={axis} onSeek={seek} onUse={write} />
      ))}
      {offers.length > 0 && (
        <ul aria-label="Not set" className="space-y-2 border-t px-4 py-3">
          {offers.map(({ path, label, proposal }) => (
            <li key={path} className="flex items-center justify-between gap-3 text-sm">
              <span>
                <SeekButton {...{ path, label }} onSeek={seek} />{' '}
                <span className="pl-1 text-faint text-xs">not set</span>
              </span>
              <UseButton {...{ path, label, proposal }} onUse={write} />
            </li>
          ))}
        </ul>
      )}
    </section>
  )
}
