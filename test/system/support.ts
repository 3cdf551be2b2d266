import { expect, onTestFinished, vi } from 'vitest'
import type { Call } from '@/sandbox/kit/calls'
import { makeScratchFolder, removeFolder } from '../scratch'
import { type ServerOptions, startServer, type TestServer } from '../server'

export type Api = TestServer['api']
type Launcher = Pick<TestServer['process'], 'output'>

export const eventually = <Result>(check: () => Promise<Result> | Result) =>
  vi.waitFor(check, { timeout: 90_000, interval: 50 })

/** Stops what `starting` gives when the test ends. */
export async function forThisTest<Running extends { stop(): unknown }>(starting: Promise<Running>) {
  const running = await starting
  onTestFinished(async () => void (await running.stop()))
  return running
}

export function folderForThisTest() {
  const folder = makeScratchFolder()
  onTestFinished(() => removeFolder(folder))
  return folder
}

/** At this level the launcher logs each child's process id. */
export const VERBOSE = { NODEYARD_LOG_LEVEL: 'debug' }

export const serve = (options: ServerOptions = {}) =>
  forThisTest(startServer({ ...options, env: { ...VERBOSE, ...options.env } }))

/** Every whole line of the log, each of which must be JSON. */
export const logOf = ({ output }: Launcher) =>
  output.stderr
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))

/** The process ids that a child has had, oldest first. */
export const pidsOf = (launcher: Launcher, child: string): number[] =>
  logOf(launcher)
    .filter((line) => line.msg === 'process ready' && line.child === child)
    .map((line) => line.childPid)

export const pidOf = (launcher: Launcher, child: string) =>
  eventually(() => pidsOf(launcher, child).at(-1) ?? expect.fail(`No ${child} is ready.`))

/** kill -9, then waits until the launcher has a new one ready. */
export async function killChild(launcher: Launcher, child: string) {
  // A worker that has lost the database ends by itself, and is then between two processes.
  const pid = await eventually(async () => {
    const latest = await pidOf(launcher, child)
    process.kill(latest, 'SIGKILL')
    return latest
  })
  await eventually(() => expect(pidsOf(launcher, child).at(-1)).not.toBe(pid))
}

export const gkePool = (name: string, spec = {}) => ({
  kind: 'gke-node-pool',
  name,
  account: 'sandbox-gke',
  spec: { cluster: 'demo', nodeCount: 1, nodeConfig: { machineType: 'e2-medium' }, ...spec },
})

/** Plans and applies a resource file, and answers the operation's id. */
export async function begin(api: Api, file: object): Promise<string> {
  const plan = await api('POST', '/plans', file)
  expect(plan.status, JSON.stringify(plan.body)).toBeLessThan(300)
  const operation = await api('POST', `/plans/${plan.body.id}/apply`, { confirm: plan.body.confirmations })
  expect(operation.status, JSON.stringify(operation.body)).toBeLessThan(300)
  return operation.body.id
}

/** The operation once it has ended, or needs a person. */
export const settled = (api: Api, id: string) =>
  eventually(async () => {
    const { body } = await api('GET', `/operations/${id}`)
    expect(['succeeded', 'failed', 'cancelled', 'blocked'], JSON.stringify(body)).toContain(body.state)
    return body
  })

export const namesOf = async (api: Api, route: string): Promise<string[]> =>
  (await api('GET', route)).body.items.map(({ name }: { name: string }) => name)

/** The actions of the writes that a sandbox has received. */
export async function writesAt(sandboxUrl: string) {
  const calls: Call[] = await (await fetch(`${sandboxUrl}/_sandbox/calls`)).json()
  return calls.filter(({ write }) => write).map(({ action }) => action)
}
