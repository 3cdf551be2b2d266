import { expect, it } from 'vitest'
import { hostOf, permittedAddresses } from './address-guard'

const resolver =
  (...addresses: string[]) =>
  async () =>
    addresses

it.each(['169.254.7.7', 'fe80::1', '::ffff:169.254.7.7', '100.100.100.200'])(
  'refuses a name that resolves to %s among others',
  async (address) => {
    await expect(permittedAddresses('hook.test', resolver('192.0.2.1', address))).rejects.toThrow(
      'link-local or metadata',
    )
  },
)

it.each(['http://169.254.7.7/x', 'http://0xa9fe0707', '2851997447:8080', 'https://[fe80::1]:6443', 'fe80::1'])(
  'refuses %s however it is spelled',
  async (address) => {
    await expect(permittedAddresses(hostOf(address) ?? '', resolver())).rejects.toThrow('link-local or metadata')
  },
)

it('lets private and public addresses through', async () => {
  expect(await permittedAddresses('api.test', resolver('10.0.0.1', '2001:db8::1'))).toEqual(['10.0.0.1', '2001:db8::1'])
  expect(await permittedAddresses('127.0.0.1', resolver())).toEqual(['127.0.0.1'])
})
