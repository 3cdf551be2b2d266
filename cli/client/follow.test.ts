import { expect, onTestFinished, test, vi } from 'vitest'
import { listen, stopListening } from '@/sandbox/kit/http'
import { applyAndFollow } from './follow'

vi.mock('node:timers/promises', async (original) => ({ ...(await original()), setTimeout: async () => {} }))

test('an apply that waits asks again while the database is away, and not when the cloud refuses', async () => {
  const statuses = [503, 200, 502]
  const { server, port } = await listen(async () => {
    const status = statuses.shift()
    const type = status === 200 ? 'application/json' : 'application/problem+json'
    return { status, headers: { 'content-type': type }, json: { status, state: 'succeeded' } }
  }, 0)
  onTestFinished(() => stopListening(server))
  vi.stubEnv('NODEYARD_URL', `http://127.0.0.1:${port}`)
  vi.stubEnv('NODEYARD_TOKEN', 'token')

  expect(await applyAndFollow('/plans/one/apply', {})).toMatchObject({ state: 'succeeded' })
  await expect(applyAndFollow('/plans/two/apply', {})).rejects.toMatchObject({ problem: { status: 502 } })
})
