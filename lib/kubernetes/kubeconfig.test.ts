import { rootCertificates } from 'node:tls'
import { afterEach, expect, it, vi } from 'vitest'
import { stringify } from 'yaml'
import { serverAddresses } from './address'
import { readKubeconfig } from './kubeconfig'

const caData = btoa(rootCertificates[0])
const server = 'https://api.example.test'

const config = (cluster = {}, user = {}) =>
  stringify({
    'current-context': 'b',
    contexts: ['a', 'b'].map((name) => ({ name, context: { cluster: 'one', user: name } })),
    clusters: [{ name: 'one', cluster: { server, 'certificate-authority-data': caData, ...cluster } }],
    users: [
      { name: 'a', user: { exec: { command: 'unused' } } },
      { name: 'b', user: { token: 'a-token', ...user } },
    ],
  })

afterEach(() => vi.unstubAllEnvs())

it('takes the current context alone, however the file was saved', () => {
  for (const text of [config(), `\uFEFF${config().replaceAll('\n', '\r\n')}`])
    expect(readKubeconfig(text)).toEqual({ server, caData, token: 'a-token' })
})

it.each(['exec', 'auth-provider', 'tokenFile', 'token-file', 'client-certificate', 'client-key', 'as'])(
  'refuses a user’s %s by name',
  (key) => expect(() => readKubeconfig(config({}, { [key]: 'x' }))).toThrow(`"${key}"`),
)

it.each(['certificate-authority', 'proxy-url', 'insecure-skip-tls-verify'])('refuses a cluster’s %s by name', (key) =>
  expect(() => readKubeconfig(config({ [key]: 'x' }))).toThrow(`"${key}"`),
)

it('says what is wrong without quoting the file', () => {
  expect(() => readKubeconfig('token: [a-secret')).toThrow(/^This is not valid YAML: see line 1\.$/)
  expect(() => readKubeconfig('#'.repeat(300_000))).toThrow('256 KiB')
  expect(() => readKubeconfig(config({}, { token: 'two\nlines' }))).toThrow('a token on one line')
  expect(() => readKubeconfig(config({ 'certificate-authority-data': 'eA==' }))).toThrow('must hold a certificate')
  expect(readKubeconfig(config({ 'certificate-authority-data': undefined })).caData).toBeUndefined()
})

it('judges a server by every address that its name leads to', async () => {
  vi.stubEnv('NODEYARD_KUBERNETES_LOOPBACK', undefined)
  const leadingTo = (...addresses: string[]) => serverAddresses(server, async () => addresses)
  expect(await leadingTo('10.0.0.1')).toEqual(['10.0.0.1'])
  await expect(leadingTo('10.0.0.1', '169.254.0.1')).rejects.toThrow('link-local')
  await expect(leadingTo('::ffff:127.0.0.1')).rejects.toThrow('NODEYARD_KUBERNETES_LOOPBACK')
  await expect(serverAddresses('http://api.example.test', async () => [])).rejects.toThrow('https://')
  vi.stubEnv('NODEYARD_KUBERNETES_LOOPBACK', '1')
  expect(await leadingTo('127.0.0.1')).toEqual(['127.0.0.1'])
  await expect(leadingTo('fe80::1')).rejects.toThrow('link-local')
})
