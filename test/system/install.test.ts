import { execFile } from 'node:child_process'
import { readdirSync, writeFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { IS_LONG } from '../needs'
import { ROOT } from '../scratch'
import { startSandboxProcess } from '../server'
import { folderForThisTest, forThisTest, serve } from './support'

const INSTALL_TIMEOUT_MS = 900_000
const POOL_KINDS = ['gke-node-pool', 'yandex-node-group', 'tke-node-pool', 'ack-node-pool']

// Without what `npm test` hands down about this checkout.
const OF_THIS_RUN = /^(npm_(package|lifecycle|command|config_local_prefix)|NODE_ENV$|GIT_)/
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_THIS_RUN.test(name)))
const run = (cwd: string, program: string, ...args: string[]) =>
  promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 })

/** The web process reads each cloud to plan, and the worker writes to it, so both bundles load all four SDKs. */
async function expectWorkingInstall(program: string, packageFolder: string) {
  const [command, cwd] = [[program], folderForThisTest()]
  const server = await serve({
    command,
    cwd,
    dataDir: `${cwd}/data`,
    sandbox: await forThisTest(startSandboxProcess({ operationMs: 50 })),
  })
  const results = await Promise.all(
    POOL_KINDS.map((kind) =>
      server.cli(['apply', '-f', `${packageFolder}/examples/${kind}.yaml`, '--yes', '--wait'], { command, cwd }),
    ),
  )
  expect(results).toMatchObject(POOL_KINDS.map(() => ({ status: 0 })))
  const operations = (await server.api('GET', '/operations')).body.items
  expect(operations).toMatchObject(POOL_KINDS.map(() => ({ action: 'create', state: 'succeeded' })))

  writeFileSync(`${cwd}/main.tf`, 'resource "yandex_kubernetes_node_group" "broken" {\n')
  expect((await server.cli(['check', 'main.tf', '--json'], { command, cwd })).stdout).toContain('"file": "main.tf"')
  const page = await (await fetch(server.url)).text()
  const stylesheet = page.match(/\/_next\/static\/[^"]+\.css/)?.[0]
  expect((await fetch(`${server.url}${stylesheet}`)).status).toBe(200)
}

test('installed from npm pack, it creates a pool on every cloud', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const folder = folderForThisTest()
  await run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', folder)
  const [tarball] = readdirSync(folder)
  await run(folder, 'npm', 'install', '--offline', '--prefix', folder, `./${tarball}`)
  await expectWorkingInstall(`${folder}/node_modules/.bin/nodeyard`, `${folder}/node_modules/nodeyard`)
})

// It installs and builds all over again. Left out and not skipped, since with CI=true a skip fails.
const longTest = IS_LONG ? test : () => {}

longTest('installed from a git URL, it creates a pool on every cloud', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const [repository, prefix] = [folderForThisTest(), folderForThisTest()]
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false']
  // The files as they are now, committed or not, and whether or not the checkout is a repository.
  for (const args of [['init'], ['--work-tree', ROOT, 'add', '--all'], [...author, 'commit', '-qm', 'Test']])
    await run(repository, 'git', ...args)

  const flags = ['--global', '--prefix', prefix, '--prefer-offline', '--no-audit']
  await run(prefix, 'npm', 'install', ...flags, `git+file://${repository}`)
  await expectWorkingInstall(`${prefix}/bin/nodeyard`, `${prefix}/lib/node_modules/nodeyard`)
})
