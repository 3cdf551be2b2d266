import { afterAll, afterEach, beforeAll } from 'vitest'
import { refreshAccount } from '@/lib/services/accounts/refresh'
import { listLeftovers } from '@/lib/services/leftovers/list'
import { listNodes } from '@/lib/services/nodes/list'
import { planDelete } from '@/lib/services/plans/delete'
import { planEdit } from '@/lib/services/plans/edit'
import { planFromFile } from '@/lib/services/plans/from-file'
import { adoptResource } from '@/lib/services/resources/adopt'
import { getResource } from '@/lib/services/resources/get'
import { listResources } from '@/lib/services/resources/list'
import { listen, stopListening } from '@/sandbox/kit/http'
import { startSandbox } from '@/sandbox/sandbox'
import { refused, startStack } from '@/test/stack'

const SIGNED = /^(authorization|content-type|x-tc-)/

/** Requests that travel as JSON inside a string are opened, so that a test can address their fields. */
const opened = (body: Buffer) =>
  JSON.parse(body.toString(), (key, value) => (key.endsWith('Para') ? JSON.parse(value) : value))

/** Passes each request on to the emulator, and keeps it. */
async function startWiretap(endpoint: string) {
  const requests = []
  const { server, port } = await listen(async ({ headers, body }) => {
    requests.push({ action: headers['x-tc-action'], body: opened(body) })
    const passed = Object.entries(headers).filter(([name]) => SIGNED.test(name))
    const reply = await fetch(endpoint, { method: 'POST', headers: passed, body }).catch(() => null)
    return reply ? { status: reply.status, json: await reply.json() } : 'drop'
  }, 0)
  return { requests, endpoint: `http://127.0.0.1:${port}`, stop: () => stopListening(server) }
}

async function openBench(operationMs: number) {
  const [stack, sandbox] = await Promise.all([startStack(), startSandbox({ providers: ['tke'], operationMs })])
  const { account: given, controls } = sandbox.emulators.tke
  const wiretap = await startWiretap(given.settings.endpoint)
  const account = await stack.connect({ ...given, settings: { ...given.settings, endpoint: wiretap.endpoint } })
  const { admin } = stack
  const plan = (kind: string, name: string, spec) => planFromFile(admin, { kind, name, account: account.name, spec })
  const find = async (name: string) => (await listResources(admin, { name })).items[0]

  return {
    ...stack,
    account,
    controls,
    calls: sandbox.calls,
    plan,
    find,
    create: async (kind: string, name: string, spec) => (await stack.succeed(await plan(kind, name, spec))).resource.id,
    edit: (id: string, spec) => planEdit(admin, id, { spec }),
    planDelete: (id: string) => planDelete(admin, id),
    adopt: async (name: string) => (await adoptResource(admin, (await find(name)).id)).id,
    refresh: () => refreshAccount(admin, account.id),
    get: (id: string) => getResource(admin, id),
    nodes: async (id: string) => (await listNodes(admin, { pool: id })).items,
    leftovers: async (id: string) => (await listLeftovers(admin, { resource: id })).items,
    exists: (cloudId: string) => controls.inventory().some(({ id }) => id === cloudId),
    /** What a plan is refused with, by path. */
    problems: async (planning: Promise<unknown>) =>
      Object.fromEntries((await refused(planning)).problems.map((problem) => [problem.path, problem])),
    /** Answers a function that lists the writes sent from now on. */
    watch() {
      const earlier = wiretap.requests.length
      return () => wiretap.requests.slice(earlier).filter(({ action }) => !/^(Describe|Inquiry|Get)/.test(action))
    },
    async close() {
      await stack.stop()
      await wiretap.stop()
      await sandbox.close()
    },
  }
}

/** The services over the TKE emulator, for the length of a test file. */
export function benchForFile(operationMs = 40) {
  const bench = {} as Awaited<ReturnType<typeof openBench>>
  beforeAll(async () => void Object.assign(bench, await openBench(operationMs)))
  afterEach(() => {
    bench.calls.clearFaults()
    bench.controls.setStockOut({ zones: [] })
  })
  afterAll(() => bench.close?.())
  return bench
}

export const sentences = (plan): string => plan.consequences.map(({ text }) => text).join('\n')
