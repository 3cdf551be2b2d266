import { expect, it } from 'vitest'
import { overlaps } from '@/lib/core/cidr'
import { checkNew } from '@/lib/core/validate'
import { kinds } from '@/lib/providers/specs'
import { layOut } from './layout'

const range = (path: string, cidr: string, more = {}) => ({ path, label: path, cidr, ...more })

it('draws every range to one scale, in the order of addresses', () => {
  const { axes } = layOut([
    range('services', '192.168.32.0/20'),
    range('subnet', '10.0.64.0/18', { inside: 'vpc' }),
    range('vpc', '10.0.0.0/16'),
    range('half-typed', '172.'),
  ])
  expect(axes).toMatchObject([
    {
      from: '10.0.0.0',
      to: '10.0.255.255',
      ranges: [
        { path: 'vpc', offset: 0, width: 1 },
        { offset: 1 / 4, width: 1 / 4 },
      ],
    },
    { from: '192.168.0.0', to: '192.168.255.255', ranges: [{ offset: 1 / 8, width: 1 / 16, addresses: 4096 }] },
  ])
})

it('offers a way out of an overlap', () => {
  const [{ ranges }] = layOut([range('vpc', '10.0.0.0/16'), range('pods', '10.0.0.0/17')]).axes
  expect(ranges[1]).toMatchObject({
    problem: 'pods (10.0.0.0/17) overlaps vpc (10.0.0.0/16).',
    proposal: '10.1.0.0/17',
  })
})

it('offers empty fields ranges that can all be taken together', () => {
  const { offers } = layOut([
    range('pods', '', { proposedPrefix: 14 }),
    range('services', '', { proposedPrefix: 20 }),
    range('other', ''),
  ])
  expect(offers.map(({ path }) => path)).toEqual(['pods', 'services'])
  expect(overlaps(offers[0].proposal, offers[1].proposal)).toBe(false)
})

it('folds a crowd of existing ranges into one row, but never a new one or one that it overlaps', () => {
  const existing = Array.from({ length: 150 }, (_, index) =>
    range(`${index}`, `10.0.${index}.0/24`, { existing: true }),
  )
  const [{ ranges, crowd }] = layOut([...existing, range('new', '10.0.99.0/28')]).axes
  expect([ranges.length, crowd.length, ...ranges.slice(-2).map(({ path }) => path)]).toEqual([6, 145, '99', 'new'])
})

it.each(kinds.filter(({ category }) => category === 'cluster'))(
  'has something to show on an empty $id form',
  (kind) => {
    const { axes, offers } = layOut(kind.ranges(checkNew(kind, '', {}).spec, {}))
    expect(axes.length + offers.length).toBeGreaterThan(0)
  },
)
