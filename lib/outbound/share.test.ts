import { expect, test } from 'vitest'
import { CloudError } from '@/lib/core/cloud-error'
import { batchReads, readByIds, readOnce } from './share'

const [account, other] = [{ context: {} }, { context: {} }]

test('names asked for together share a read of their own account, up to a limit', async () => {
  const read = batchReads(async (_account, _zone, names) => names.join(), 30)
  const many = Array(30).fill('x')
  const replies = await Promise.all([
    read(account, 'zone', ['a']),
    read(other, 'zone', ['b']),
    read(account, 'zone', ['c']),
    read(account, 'zone', many),
  ])
  expect(replies).toEqual(['a,c', 'b', 'a,c', many.join()])
})

test('a read that has begun is not shared with whoever asks later', async () => {
  let later: Promise<string> | undefined
  const read = batchReads(async (_account, _zone, names) => {
    later ??= read(account, 'zone', ['b'])
    return names.join()
  })
  expect([await read(account, 'zone', ['a']), await later]).toEqual(['a', 'b'])
})

test('the same request is sent once for all who ask before it leaves, and again for whoever asks later', async () => {
  let sent = 0
  let later: Promise<number> | undefined
  const ask = (request: string) =>
    readOnce(account, [request], async () => {
      later ??= ask(request)
      return ++sent
    })
  expect([...(await Promise.all([ask('a'), ask('a'), ask('b')])), await later]).toEqual([1, 1, 2, 3])
})

test.each([
  ['denied', 3, [['a'], 'denied']],
  ['busy', 1, ['busy', 'busy']],
])('a shared read that is %s over one id takes %i calls in all', async (type, calls, answers) => {
  let sent = 0
  async function find(_account, ids) {
    sent += 1
    if (ids.includes('b')) throw new CloudError(type, 'No.')
    return ids
  }
  const read = readByIds(find, String, 100)
  expect(await Promise.all(['a', 'b'].map((id) => read(account, [id]).catch((error) => error.type)))).toEqual(answers)
  expect(sent).toBe(calls)
})
