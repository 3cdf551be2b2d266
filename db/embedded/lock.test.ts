import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import path from 'node:path'
import { buildSync } from 'esbuild'
import { afterAll, expect, test } from 'vitest'
import { makeScratchFolder, removeFolder } from '@/test/scratch'
import { lockDataFolder } from './lock'

const scratch = makeScratchFolder()
afterAll(() => removeFolder(scratch))

async function holdInAnotherProcess(dataDir: string) {
  const contents = `import { lockDataFolder } from './lock'
    await lockDataFolder(process.argv[1], 'server', 0); console.log('held'); process.stdin.resume()`
  const stdin = { contents, resolveDir: import.meta.dirname }
  const [bundle] = buildSync({ stdin, bundle: true, platform: 'node', format: 'esm', write: false }).outputFiles
  const holder = spawn(process.execPath, ['--input-type=module', '-e', bundle.text, dataDir])
  await once(holder.stdout, 'data')
  return holder
}

test.each([
  ['short', 'data'],
  ['long', 'x'.repeat(150)],
])('on a %s path, a lock outlasts a frozen holder and is freed by kill -9', async (_, name) => {
  const dataDir = path.join(scratch, name)
  const holder = await holdInAnotherProcess(dataDir)
  holder.kill('SIGSTOP')
  const refusal = await lockDataFolder(dataDir, 'server', 0).catch((error) => error.message)
  holder.kill('SIGKILL')
  await once(holder, 'exit')
  expect(refusal).toContain(`is using the data folder ${dataDir}`)
  const lock = await lockDataFolder(dataDir, 'server', 0)
  lock.release()
  expect(readdirSync(path.join(dataDir, 'run/server'))).toEqual([])
})

test('contenders that start together hold the lock one at a time', async () => {
  const dataDir = path.join(scratch, 'race')
  const holders: number[] = []
  let holding = 0
  const contend = async () => {
    const lock = await lockDataFolder(dataDir, 'server', 60_000)
    holders.push(++holding)
    await expect(lockDataFolder(dataDir, 'server', 0)).rejects.toThrow()
    holding--
    lock.release()
  }
  await Promise.all(Array.from({ length: 8 }, contend))
  expect(holders).toEqual(Array(8).fill(1))
})
