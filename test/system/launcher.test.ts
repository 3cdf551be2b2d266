import { statSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { runNodeyard } from '../command'
import { begin, folderForThisTest, gkePool, killChild, logOf, namesOf, serve, settled } from './support'

const CHILDREN = ['database', 'sandbox', 'worker', 'web']
const SANDBOX_ACCOUNTS = ['sandbox-ack', 'sandbox-gke', 'sandbox-tke', 'sandbox-yandex']

test('a first start makes a private data folder, prints the set-up link, and keeps others out', async () => {
  const dataDir = path.join(folderForThisTest(), 'new folder')
  const server = await serve({ dataDir, admin: false })
  const { port } = new URL(server.url)
  expect(server.setupUrl).toMatch(`http://127.0.0.1:${port}/setup?token=`)
  expect(statSync(dataDir).mode & 0o777).toBe(0o700)
  expect(statSync(path.join(dataDir, 'secret.key')).mode & 0o777).toBe(0o600)

  for (const host of ['127.0.0.1', 'localhost']) {
    const providers = await (await fetch(`http://${host}:${port}/api/auth/providers`)).json()
    expect(providers.credentials.callbackUrl).toBe(`http://${host}:${port}/api/auth/callback/credentials`)
  }

  expect(await runNodeyard(['serve', '--port', '0', '--data-dir', dataDir])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Another Nodeyard process is using the data folder ${dataDir}`),
  })
  expect(await runNodeyard(['serve', '--port', port, '--data-dir', folderForThisTest()])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Port ${port} on 127.0.0.1 is in use`),
  })
  expect((await fetch(`${server.url}/api/health`)).status).toBe(200)
  expect((await server.process.stop()).status).toBe(0)
})

test('each child is restarted, none outlives the launcher, and the sandbox comes back as it was', async () => {
  const server = await serve()
  expect((await server.api('POST', '/sandbox')).status).toBe(204)
  expect(await namesOf(server.api, '/accounts')).toEqual(SANDBOX_ACCOUNTS)
  const operation = await begin(server.api, gkePool('lasting'))
  for (const child of CHILDREN) await killChild(server.process, child)
  expect(await settled(server.api, operation)).toMatchObject({ state: 'succeeded' })
  expect(logOf(server.process)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ msg: 'operation ended', operationId: operation }),
      expect.objectContaining({ path: '/api/v1/sandbox', requestId: expect.any(String) }),
    ]),
  )
  const [unwanted] = (await server.api('GET', '/accounts?account=sandbox-ack')).body.items
  await server.api('DELETE', `/accounts/${unwanted.id}`)

  process.kill(server.process.pid, 'SIGKILL')
  // Every child holds the launcher's standard error, so this resolves only when the last has gone.
  await server.process.ended

  const again = await serve({ dataDir: server.dataDir })
  expect(await namesOf(again.api, '/accounts')).toEqual(SANDBOX_ACCOUNTS.slice(1))
  const [gke] = (await again.api('GET', '/accounts?account=sandbox-gke')).body.items
  expect((await again.api('POST', `/accounts/${gke.id}/refresh`)).body).toMatchObject({ status: 'fresh' })
  expect(await namesOf(again.api, '/pools?account=sandbox-gke')).toContain('lasting')
}, 240_000)

test.each([
  [['--help'], 0, 'Usage: nodeyard'],
  [['restore', '--help'], 0, 'Usage: nodeyard restore'],
  [[], 2, 'Usage: nodeyard'],
  [['launch'], 2, "unknown command 'launch'"],
  [['serve', '--port', 'eighty'], 2, 'Give a whole number from 0 to 65535'],
  [['serve', '--sandbox', '--sandbox-url', 'http://127.0.0.1:4000'], 2, 'cannot be used with'],
  [['backup'], 2, "missing required argument 'file'"],
  [['worker'], 1, 'needs DATABASE_URL'],
])('nodeyard %j exits with %i', async (args, status, text) => {
  const result = await runNodeyard(args, { cwd: folderForThisTest() })
  expect(result.stdout + result.stderr).toContain(text)
  expect(result.status).toBe(status)
})
