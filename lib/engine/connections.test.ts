import { expect, it, onTestFinished } from 'vitest'
import { closeDatabase } from '@/db/client'
import { emulatedWorld } from '@/test/conformance/subject'
import { makeScratchFolder, removeFolder } from '@/test/scratch'
import { refused } from '@/test/stack'
import { connectWith } from './connections'

it.each(['gke', 'tke', 'ack', 'yandex'])(
  'does not blame %s when the database cannot book its call',
  async (provider) => {
    const [folder, world] = [makeScratchFolder(), await emulatedWorld(provider)]
    process.env.DATABASE_URL = `postgres://postgres@localhost/postgres?host=${encodeURIComponent(folder)}`
    const { connection } = await connectWith(provider, world.account.settings)
    onTestFinished(async () => {
      await Promise.all([connection.close(), closeDatabase(), world.close()])
      removeFolder(folder)
    })
    expect(await refused(connection.list())).toMatchObject({
      code: 'unavailable',
      message: expect.stringContaining('database'),
    })
  },
)
