import { expect, it } from 'vitest'
import { localPath, paths } from './paths'

it('returns after signing in only to a page of this site', () => {
  expect(localPath('/nodes?q=10.0.0.1')).toBe('/nodes?q=10.0.0.1')
  for (const next of [undefined, '', '//example.com', '/\\example.com', '/\t/example.com', 'https://example.com']) {
    expect(localPath(next)).toBe('/')
  }
})

it('keeps text as text in a query, and leaves out what is unset', () => {
  expect(paths.nodes({ q: 'a&b #c', account: undefined })).toBe('/nodes?q=a%26b+%23c')
})
