import { or, type SQL, sql } from 'drizzle-orm'
import { database } from '@/db/client'
import { nodes, outlines, resources } from '@/db/schema'
import type { Search } from '@/lib/core/search-text'
import { isPlainAscii } from '@/lib/store/inventory/outline'
import { containing } from '../paging'

/** Fewer matches than this are as quickly counted and sorted one by one. */
export const BROAD_FROM_NODES = 500
/** The index of names cannot look for less. */
const TRIGRAM = 3

/** Ids of resources. No present node of any other matches. */
export interface Outlined {
  /** Each of their present nodes matches. */
  whole: string[]
  /** Some of theirs may. */
  mixed: string[]
}

interface Test {
  every: SQL
  some: SQL
}

function nameTest(text: string): Test {
  const folded = text.toLowerCase()
  // A match may begin in the stem and end in a tail.
  const beginnings = Array.from(folded.slice(1), (_, index) => containing(folded.slice(0, index + 1)).slice(0, -1))
  return {
    every: sql`strpos(${outlines.stem}, ${folded}) > 0`,
    some: sql`${outlines.tails} is null or ${outlines.stem} like any(${sql.param(beginnings)}::text[])
      or strpos(${outlines.tails}, ${folded}) > 0
      or ${resources.id} = any(array(select ${nodes.resourceId} from ${nodes} where ${nodes.cloudId} = ${text}))`,
  }
}

const labelTest = ({ key, value }: NonNullable<Search['label']>): Test => ({
  every: sql`${outlines.sharedLabels} @> ${JSON.stringify({ [key]: value })}::jsonb`,
  some: sql`${key} = any(${outlines.otherLabelKeys})`,
})

const rangeTest = (range: string): Test => ({
  every: sql`${outlines.sharedRange} <<= network(${range}::inet)`,
  some: sql`network(${range}::inet) && any(${outlines.ranges})`,
})

/** Sorts resources by their outlines, for a search that takes in whole pools or that no index helps. */
export async function outlineSearch({ text, label, range }: Search): Promise<Outlined | undefined> {
  const isOutlined = isPlainAscii(text ?? '') && !range?.includes(':') && !range?.endsWith('/32')
  if (!isOutlined) return undefined
  const tests = [text ? nameTest(text) : [], label ? labelTest(label) : [], range ? rangeTest(range) : []].flat()
  const every = or(...tests.map((test) => test.every))
  const some = or(...tests.map((test) => test.some))
  const isShort = text !== undefined && text.length < TRIGRAM
  const isWorthIt = isShort
    ? sql`true`
    : sql`(select sum(${outlines.size}) from ${outlines} where ${every}) >= ${BROAD_FROM_NODES}`
  const { rows } = await database().execute<{ id: string; isWhole: boolean | null }>(sql`
    select ${resources.id}, ${every} as "isWhole"
    from ${resources} left join ${outlines} on ${outlines.resourceId} = ${resources.id}
    where ${isWorthIt} and ${resources.goneAt} is null and ${resources.nodeCount} > 0
      and (${outlines.resourceId} is null or ${every} or ${some})`)
  const idsOf = (isWhole: boolean): string[] => rows.flatMap((row) => (Boolean(row.isWhole) === isWhole ? row.id : []))
  return rows.length === 0 && !isShort ? undefined : { whole: idsOf(true), mixed: idsOf(false) }
}
