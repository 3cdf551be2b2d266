import clsx from 'clsx'
import type { ReactNode } from 'react'
import type { JsonObject } from '@/lib/core/json'
import { inlineValue } from './inline-value'

interface RowsTableProps {
  label: string
  rows: JsonObject[]
  /** What stands for `null`. */
  unknown?: string
}

/** Rows of any keys, as a compact table. A column that is empty throughout is left out. */
export function RowsTable({ label, rows, unknown }: RowsTableProps): ReactNode {
  // The database keeps no order of keys, so the name is put first.
  const keys = [...new Set(rows.flatMap((row) => Object.keys(row)))].sort(
    (a, b) => Number(b === 'name') - Number(a === 'name'),
  )
  const columns = keys.filter((key, index) => index === 0 || rows.some((row) => inlineValue(row[key]) !== ''))
  // Where the columns would not fit side by side, the first takes a line of its own.
  const folding =
    columns.length > 2 &&
    '@max-md:grid grid-cols-[2fr_3fr] gap-x-3 @max-md:py-1.5 @max-md:*:h-auto @max-md:*:wrap-anywhere @max-md:*:whitespace-normal @max-md:*:pl-0 *:first:col-span-2'
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and a keyboard must be able to scroll it
    <div tabIndex={0} className="@container max-h-[26rem] overflow-auto -outline-offset-2">
      <table aria-label={label} className="w-full whitespace-nowrap text-left">
        <thead className="sticky top-0 bg-page">
          <tr className={clsx(folding)}>
            {columns.map((column) => (
              <th key={column} scope="col" className="eyebrow h-8 pl-4 first:pl-0">
                {column.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="font-mono text-soft text-xs">
          {[...rows.entries()].map(([position, row]) => (
            <tr key={position} className={clsx('border-t', folding)}>
              {columns.map((column) => (
                <td key={column} className="h-8 pl-4 first:pl-0 first:text-ink">
                  {row[column] === null ? <span className="text-faint">{unknown}</span> : inlineValue(row[column])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
