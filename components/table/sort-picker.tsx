import type { ReactNode } from 'react'
import { Select } from '../ui/select'
import type { Column, Sorting } from './column'

interface SortPickerProps {
  label: string
  columns: Pick<Column<never>, 'header' | 'sort'>[]
  sorting: Sorting
}

const DIRECTIONS = { asc: 'ascending', desc: 'descending' } as const

/** Stands in for a table's headings where its rows are cards. */
export function SortPicker({ label, columns, sorting }: SortPickerProps): ReactNode {
  const orders = columns.flatMap(({ header, sort: by }) =>
    by ? (['asc', 'desc'] as const).map((direction) => ({ header, by, direction })) : [],
  )
  if (orders.length === 0) return null
  return (
    <div className="@2xl:hidden border-b bg-panel p-2">
      <Select
        aria-label={`Order of ${label}`}
        value={orders.findIndex(({ by, direction }) => by === sorting.by && direction === sorting.direction)}
        onChange={({ target }) => {
          const order = orders[Number(target.value)]
          if (order) sorting.onChange(order.by, order.direction)
        }}
      >
        {orders.map(({ header, by, direction }, position) => (
          <option key={`${by} ${direction}`} value={position}>
            {header}, {DIRECTIONS[direction]}
          </option>
        ))}
      </Select>
    </div>
  )
}
