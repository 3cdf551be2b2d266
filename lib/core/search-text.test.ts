import fc from 'fast-check'
import { expect, it } from 'vitest'
import { parseSearch } from './search-text'

it.each([
  ['10.0.0.0/24', { range: '10.0.0.0/24' }],
  ['2001:DB8::0:1', { range: '2001:db8::1/128' }],
  ['[2001:db8::1]:9100', { range: '2001:db8::1/128' }],
  ['2001:db8::/32', { range: '2001:db8::/32' }],
  ['::ffff:10.0.0.1', { range: '10.0.0.1/32' }],
  ['http://10.0.0.1/24', { range: '10.0.0.1/32' }],
  ['10.20.3', { range: '10.20.3.0/24', text: '10.20.3' }],
  ['10.20.', { range: '10.20.0.0/16', text: '10.20.' }],
  ['10.20.300.1', { text: '10.20.300.1' }],
  ['7', { text: '7' }],
  ['team=blue', { label: { key: 'team', value: 'blue' } }],
  ['web-1.c.shop.internal:9100', { text: 'web-1' }],
  ['web-1.example.com', { text: 'web-1.example.com' }],
  ['instance="web-1:9100"', { label: { key: 'instance', value: 'web-1:9100' }, text: 'web-1' }],
  [' ins-4k2j ', { text: 'ins-4k2j' }],
])('reads %j', (typed, search) => {
  expect(parseSearch(typed)).toEqual(search)
})

it('finds the one address in every way that an alert prints it', () => {
  const printings = [
    '%',
    ' % ',
    '%:9100',
    '%.',
    '%:',
    '"%:9100"',
    'http://%:9100/metrics?a=b',
    'ssh://root@%',
    'root@%',
    '{instance="%:9100"}',
    '(%)',
  ]
  fc.assert(
    fc.property(fc.ipV4(), fc.constantFrom(...printings), (address, printing) => {
      expect(parseSearch(printing.replace('%', address))).toEqual({ range: `${address}/32` })
    }),
    { seed: 5, numRuns: 500 },
  )
})

it('always has something to look for', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1, unit: fc.constantFrom(...'1.:/[]="a% @') }), (typed) => {
      expect(Object.values(parseSearch(typed)).some(Boolean)).toBe(true)
    }),
    { seed: 6, numRuns: 2000 },
  )
})
