import { expect, it } from 'vitest'
import { leavesOf, shapeOf } from '@/lib/core/shape'
import { kinds } from '@/lib/providers/specs'
import { referencePages } from './reference'

const pages = referencePages()

it.each(kinds)('gives every argument of $id one row, with what changing it does', ({ id, schema }) => {
  for (const { path } of leavesOf(shapeOf(schema))) {
    const rows = pages[`${id}.md`].split('\n').filter((line) => line.startsWith(`| \`${path}\` |`))
    expect(rows, path).toEqual([expect.stringMatching(/\| (in place|restart|rolls nodes|replaces|fixed) \|/)])
  }
})
