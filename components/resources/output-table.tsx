import { type ReactNode, useMemo } from 'react'
import { isObject, type Json, type JsonObject } from '@/lib/core/json'
import { type Column, DataTable } from '../table/data-table'
import { None } from '../ui/facts'
import { Section } from '../ui/page'
import { Value } from '../ui/value'

type Row = { id: string; cells: JsonObject }

export const isTabular = (value: Json | undefined): value is JsonObject[] =>
  Array.isArray(value) && value.length > 0 && value.every(isObject)

/** An output that is a list of like entries, such as one for each machine. */
export function OutputTable({ name, entries }: { name: string; entries: JsonObject[] }): ReactNode {
  // The database keeps no order of keys, so the name is put first.
  const keys = [...new Set(entries.flatMap(Object.keys))]
    .sort((a, b) => Number(b === 'name') - Number(a === 'name'))
    .join('\n')
  const columns = useMemo(
    () =>
      keys.split('\n').map(
        (key): Column<Row> => ({
          header: key,
          cell: ({ cells }) => (cells[key] == null ? <None /> : <Value value={cells[key]} />),
        }),
      ),
    [keys],
  )
  return (
    <Section title={name}>
      <DataTable label={name} columns={columns} rows={entries.map((cells, index) => ({ id: String(index), cells }))} />
    </Section>
  )
}
