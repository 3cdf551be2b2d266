import fc from 'fast-check'
import { expect, it } from 'vitest'
import { contains, overlaps } from './cidr'
import { podCapacity, proposeRange, rangeProblems } from './ranges'

const range = (path: string, cidr: string, more = {}) => ({ path, label: path, cidr, ...more })
const messages = (...ranges) => rangeProblems(ranges).map(({ path, message }) => `${path}: ${message}`)

it('names both ranges of an overlap, at the later one', () => {
  expect(messages(range('pods', '172.20.0.0/16'), range('services', '172.20.8.0/24'))).toEqual([
    'services: services (172.20.8.0/24) overlaps pods (172.20.0.0/16).',
  ])
})

it('blames a new range, never one that exists', () => {
  const existing = [range('a', '10.0.0.0/16', { existing: true }), range('b', '10.0.0.0/8', { existing: true })]
  expect(messages(range('pods', '10.0.0.0/20'), ...existing)).toEqual([
    'pods: pods (10.0.0.0/20) overlaps a (10.0.0.0/16).',
  ])
})

it('keeps subnets inside their network and apart, and reports what overlaps the network once', () => {
  const inside = { inside: 'vpc' }
  expect(
    messages(
      range('pods', '10.0.0.0/17'),
      range('vpc', '10.0.0.0/16'),
      range('one', '10.0.0.0/20', inside),
      range('two', '10.0.1.0/24', inside),
      range('three', '10.1.0.0/24', inside),
      range('half-typed', '10.0.'),
    ),
  ).toEqual([
    'vpc: vpc (10.0.0.0/16) overlaps pods (10.0.0.0/17).',
    'two: two (10.0.1.0/24) overlaps one (10.0.0.0/20).',
    'three: three (10.1.0.0/24) is not inside vpc (10.0.0.0/16).',
  ])
})

const near = (shortest: number, longest: number) =>
  fc
    .tuple(fc.nat(3), fc.nat(255), fc.integer({ min: shortest, max: longest }))
    .map(([second, third, prefix]) => `10.${second}.${third}.0/${prefix}`)

it('proposes only ranges that overlap nothing, and that lie inside their parent', () => {
  const property = fc.property(
    near(16, 16),
    fc.array(near(18, 24), { minLength: 1, maxLength: 5 }),
    near(12, 18),
    (vpc, subnets, pods) => {
      const all = [
        range('vpc', vpc),
        ...subnets.map((cidr, index) => range(`${index}`, cidr, { inside: 'vpc' })),
        range('pods', pods),
      ]
      const forPods = proposeRange(all.at(-1), all)
      expect(forPods?.split('/')[1]).toBe(pods.split('/')[1])
      expect([vpc, ...subnets].some((other) => overlaps(forPods, other))).toBe(false)
      const forSubnet = proposeRange(all[1], all)
      if (!forSubnet) return
      expect(contains(vpc, forSubnet)).toBe(true)
      expect([pods, ...subnets.slice(1)].some((other) => overlaps(forSubnet, other))).toBe(false)
    },
  )
  fc.assert(property, { seed: 7, numRuns: 300 })
})

it('proposes a smaller range where none of the same size is left', () => {
  const all = [range('vpc', '10.0.0.0/8'), range('pods', '10.0.0.0/10')]
  expect(proposeRange(all[1], all)).toBe('172.16.0.0/12')
})

it('says what a pod range has room for', () => {
  expect(podCapacity('172.20.0.0/16', 24)).toBe('Room for 256 nodes, with up to 253 pods on each.')
  expect(podCapacity('172.20.0.0/24', 24, 110)).toBe('Room for 1 node, with up to 110 pods on each.')
  expect(podCapacity('172.20.0.0/25', 24)).toBe('Too small for one node, which takes a /24.')
})
