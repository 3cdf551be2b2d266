import fc from 'fast-check'
import ipaddr from 'ipaddr.js'
import { describe, expect, it } from 'vitest'
import {
  cidrFault,
  contains,
  enclosingRange,
  formatAddress,
  formatCidr,
  freeRange,
  freeRanges,
  nodeCapacity,
  overlaps,
  parseCidr,
} from './cidr'

const check = <Values>(property: fc.IProperty<Values>) => fc.assert(property, { seed: 7, numRuns: 300 })

/** Every range of a /24, which is small enough to check address by address. Its high bit is set, to catch signs. */
const SPACE = '192.168.7.0/24'
const rangesOfSize = (prefix: number) =>
  Array.from({ length: 2 ** (prefix - 24) }, (_, index) => `192.168.7.${index * 2 ** (32 - prefix)}/${prefix}`)
const smallPrefix = fc.integer({ min: 24, max: 32 })
const small = smallPrefix.chain((prefix) => fc.constantFrom(...rangesOfSize(prefix)))
const addressesOf = (text: string) =>
  rangesOfSize(32).filter((host) => ipaddr.IPv4.parseCIDR(host)[0].match(ipaddr.IPv4.parseCIDR(text)))
const share = (a: string, b: string) => {
  const inB = new Set(addressesOf(b))
  return addressesOf(a).filter((host) => inB.has(host)).length
}
const anywhere = fc
  .tuple(fc.integer({ min: 0, max: 2 ** 32 - 1 }), fc.integer({ min: 0, max: 32 }))
  .map(([address, prefix]) => `${formatAddress(address)}/${prefix}`)

describe('reading a range', () => {
  it('finds the same ends as ipaddr.js', () => {
    check(
      fc.property(anywhere, (text) => {
        const range = parseCidr(text)
        expect(formatAddress(range.first)).toBe(ipaddr.IPv4.networkAddressFromCIDR(text).toString())
        expect(formatAddress(range.last)).toBe(ipaddr.IPv4.broadcastAddressFromCIDR(text).toString())
        expect(cidrFault(formatCidr(range))).toBeUndefined()
      }),
    )
  })

  it.each([
    '',
    '10.0.0.0',
    '10.0.0/16',
    '10.0.0.0/33',
    '256.0.0.0/8',
    '010.0.0.0/8',
    '0x0a.0.0.0/8',
    'fd00::/8',
    '10.0.0.0/-1',
  ])('refuses %j', (text) => expect(cidrFault(text)).toBe('Must be an IPv4 range, such as 10.0.0.0/16.'))

  it('names the start of a range that was written from its middle, and the bounds of a prefix', () => {
    expect(cidrFault('10.1.2.0/16')).toContain('Did you mean 10.1.0.0/16?')
    expect(cidrFault('10.0.0.0/8', 16, 24)).toBe('The prefix must be from /16 to /24.')
  })
})

it('tells overlap and containment as counting addresses does', () => {
  check(
    fc.property(small, small, (a, b) => {
      expect(overlaps(a, b)).toBe(share(a, b) > 0)
      expect(contains(a, b)).toBe(share(a, b) === addressesOf(b).length)
    }),
  )
})

it('finds the lowest free range, and none only when there is none', () => {
  check(
    fc.property(smallPrefix, fc.array(small, { maxLength: 8 }), (prefix, taken) => {
      const free = rangesOfSize(prefix).filter((range) => !taken.some((other) => overlaps(range, other)))
      expect(freeRange(prefix, taken, [SPACE])).toBe(free[0])
      expect(freeRanges(3, prefix, taken, SPACE)).toEqual(free.slice(0, 3))
    }),
  )
})

it('moves on to the next private space when one is full', () => {
  expect(freeRange(16, ['10.0.0.0/8', '172.16.0.0/16'])).toBe('172.17.0.0/16')
  expect(freeRange(8, ['10.255.255.255/32'])).toBeUndefined()
})

it('encloses ranges in the smallest one that holds them all', () => {
  check(
    fc.property(fc.array(anywhere, { minLength: 1, maxLength: 4 }), (ranges) => {
      const outer = parseCidr(enclosingRange(ranges))
      const holdsAll = (text: string) => ranges.every((range) => contains(text, range))
      expect(holdsAll(formatCidr(outer))).toBe(true)
      const halves = [outer.first, outer.last].map((address) => `${formatAddress(address)}/${outer.prefix + 1}`)
      expect(halves.some(holdsAll)).toBe(false)
    }),
  )
  expect(enclosingRange(['10.1.2.0/24'], 16)).toBe('10.1.0.0/16')
})

it('counts as many nodes as there are blocks in the pod range', () => {
  check(
    fc.property(small, smallPrefix, (pods, mask) => {
      expect(nodeCapacity(pods, mask)).toBe(rangesOfSize(mask).filter((block) => contains(pods, block)).length)
    }),
  )
})
