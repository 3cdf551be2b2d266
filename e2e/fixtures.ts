import { type BrowserContext, test as base, expect } from '@playwright/test'
import {
  ADMIN,
  type ServerOptions,
  startSandboxProcess,
  startServer,
  type TestSandbox,
  type TestServer,
} from '@/test/server'

export { ADMIN, expect }

const START_TIMEOUT_MS = 180_000

/** Signs the browser in without the form. */
export async function signIn(context: BrowserContext, url: string, { email, password } = ADMIN as Login) {
  const { csrfToken } = await (await context.request.get(`${url}/api/auth/csrf`)).json()
  const form = { csrfToken, email, password, json: 'true' }
  await expect(await context.request.post(`${url}/api/auth/callback/credentials`, { form })).toBeOK()
}

interface Login {
  email: string
  password: string
}

interface OwnServers {
  /** Starts a server for this test alone, such as `{ admin: false }` for the set-up link. */
  ownServer(options?: ServerOptions): Promise<TestServer>
}

/** For tests that start what they need: `page` is signed out, and has no base URL. */
export const isolatedTest = base.extend<OwnServers>({
  ownServer: async ({ browserName: _ }, use) => {
    const servers: TestServer[] = []
    await use(async (options) => {
      const server = await startServer(options)
      servers.push(server)
      return server
    })
    // A restarted server uses the folder that stopping the first one removes.
    for (const server of servers.reverse()) await server.stop()
  },
})

/**
 * All files share one server with the sandbox's accounts, so each test gives what it makes a name of its own.
 * `page` is signed in as the admin, unless the file says `test.use({ signedIn: false })`.
 */
export const test = isolatedTest.extend<{ signedIn: boolean }, { sandbox: TestSandbox; server: TestServer }>({
  sandbox: [
    async ({ browserName: _ }, use) => {
      const sandbox = await startSandboxProcess()
      await use(sandbox)
      await sandbox.stop()
    },
    { scope: 'worker', timeout: START_TIMEOUT_MS },
  ],
  server: [
    async ({ sandbox }, use) => {
      const server = await startServer({ sandbox })
      await use(server)
      await server.stop()
    },
    { scope: 'worker', timeout: START_TIMEOUT_MS },
  ],
  signedIn: [true, { option: true }],
  baseURL: ({ server }, use) => use(server.url),
  context: async ({ context, server, signedIn }, use, testInfo) => {
    const logStart = server.process.output.stderr.length
    if (signedIn) await signIn(context, server.url)
    await use(context)
    if (testInfo.status !== testInfo.expectedStatus) {
      await testInfo.attach('server log', { body: server.process.output.stderr.slice(logStart) })
    }
  },
})
