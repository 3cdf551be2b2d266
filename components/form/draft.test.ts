import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import * as z from 'zod'
import { field } from '@/lib/core/field'
import { withDefaults } from '@/lib/core/merge'
import { MASK } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'
import { encodeText } from './base64'
import { draftProblems, fromDraft, ON, toDraft } from './draft'
import { emptyToggleProblems, readEdit } from './reading'

const about = { label: 'Field', help: 'A field.' }
const shape = shapeOf(
  z.strictObject({
    size: field(z.int().optional(), about),
    spot: field(z.boolean().optional(), about),
    zones: field(z.array(z.string()).optional(), { ...about, default: ['a'] }),
    labels: field(z.record(z.string(), z.string()).optional(), about),
    script: field(z.string().optional(), { ...about, encoding: 'base64' }),
    password: field(z.string().optional(), { ...about, secret: true }),
    scaling: field(z.strictObject({ most: field(z.int().optional(), about) }).optional(), { ...about, toggle: true }),
  }),
)

const typed = (spec, drafts) => fromDraft(shape, { ...toDraft(shape, spec), ...drafts })

describe('a form', () => {
  it('tells unset from 0 and false', () => {
    expect(typed({}, {})).toBeUndefined()
    expect(readEdit(shape, {}, typed({}, { size: '0', spot: false })).patch).toEqual({ size: 0, spot: false })
  })

  it('lets an emptied list beat its default, and drops blank rows', () => {
    expect(withDefaults(shape, typed({}, { size: '1' })).zones).toEqual(['a'])
    expect(withDefaults(shape, typed({}, { zones: [''] })).zones).toBeUndefined()
  })

  it('shows base64 as text, and carries other bytes along', () => {
    expect(toDraft(shape, { script: encodeText('echo 你好') }).script).toBe('echo 你好')
    expect(typed({ script: 'H4sI/w==' }, {}).script).toBe('H4sI/w==')
  })

  it('reports what a map would silently lose', () => {
    const labels = [
      ['a', '1'],
      ['a', '2'],
      ['', '3'],
      ['', ''],
    ]
    expect(draftProblems(shape, { labels }).map(({ message }) => message)).toEqual([
      'The key a is given twice.',
      'A value needs a key.',
    ])
  })

  it('refuses a block that is on but empty', () => {
    const input = typed({}, { scaling: { [ON]: true } })
    expect(emptyToggleProblems(shape, input, withDefaults(shape, input))).toMatchObject([{ path: 'scaling' }])
  })
})

describe('an edit', () => {
  it('sends the changed fields alone, with what they held', () => {
    const before = { size: 1, spot: true, password: MASK, labels: { a: 'b' }, scaling: { most: 5 } }
    const { patch, from } = readEdit(shape, before, typed(before, { size: '2', labels: [], scaling: { most: '5' } }))
    expect(patch).toEqual({ size: 2, labels: null, scaling: { most: null } })
    expect(from).toEqual({ size: 1, labels: { a: 'b' }, scaling: { most: 5 } })
  })

  it('sends nothing when nothing was touched, whatever the cloud holds', () => {
    const text = fc.string({ unit: 'grapheme' })
    const spec = fc.record(
      {
        size: fc.integer(),
        spot: fc.boolean(),
        zones: fc.array(text),
        labels: fc.dictionary(text, text),
        script: fc.oneof(fc.base64String(), text),
        password: fc.constant(MASK),
        scaling: fc.record({ most: fc.nat() }),
      },
      { requiredKeys: [] },
    )
    fc.assert(
      fc.property(spec, (before) => {
        expect(readEdit(shape, before, typed(before, {}) ?? {})).toMatchObject({ changes: [], problems: [] })
      }),
      { seed: 2 },
    )
  })
})
