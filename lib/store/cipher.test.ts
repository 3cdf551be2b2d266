import { expect, it } from 'vitest'
import { decrypt, deriveKey, encrypt } from './cipher'

const key = deriveKey('one key')

it('opens what it sealed, and never seals the same text alike', () => {
  const sealed = encrypt(key, 'row', 'pässword')
  expect(decrypt(key, 'row', sealed)).toBe('pässword')
  expect(encrypt(key, 'row', 'pässword')).not.toBe(sealed)
})

it('refuses another key, another row and a changed byte', () => {
  const sealed = encrypt(key, 'row', 'text')
  const changed = Buffer.from(sealed, 'base64')
  changed[changed.length - 1] ^= 1
  expect(() => decrypt(deriveKey('another key'), 'row', sealed)).toThrow()
  expect(() => decrypt(key, 'other row', sealed)).toThrow()
  expect(() => decrypt(key, 'row', changed.toString('base64'))).toThrow()
})
