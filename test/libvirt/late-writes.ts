import { copyFile, readFile } from 'node:fs/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { CloudError } from '@/lib/core/cloud-error'
import * as writes from '@/lib/providers/libvirt/api/writes'
import { directDriver } from './direct'
import { BLANK, BLANK_IMAGE, IDLE, type TestHost, TINY } from './host'

/** The write of a worker that was frozen, and replaced meanwhile. These cases share the host of safety.test.ts. */
export function lateWriteCases(host: TestHost) {
  test('no write of a create, restart, rebuild or delete does harm when it arrives after the end', async () => {
    const { plan, planDelete, planVerb, read } = directDriver()
    const { sendWrite } = writes
    const sent: string[][] = []
    const spy = vi.spyOn(writes, 'sendWrite').mockImplementation(async (writer, args, options) => {
      const file = args.at(-2) === '--file' && `${host.dir}/${crypto.randomUUID()}`
      if (file) await copyFile(args[args.length - 1], file)
      // Two attempts differ in their definitions alone, so there it is the first that is held back.
      const isFirstDefine = args[0] === 'define' && sent.length === 0
      if (isFirstDefine || args[0] !== 'define') sent.push(file ? args.with(-1, file) : args)
      if (isFirstDefine) throw new Error('held back')
      return sendWrite(writer, args, options)
    })
    onTestFinished(() => spy.mockRestore())
    const withoutRecords = (xml: string) => xml.replace(/<metadata>.*<\/metadata>/s, '')
    async function state() {
      const [files, [name]] = [await host.files(), await host.domains()]
      if (!name) return { files }
      const seed = await readFile(`${host.pool}/${files.find((file) => file.includes('seed'))}`, 'base64')
      const stored = withoutRecords(await host.virsh('dumpxml', name, '--inactive'))
      return { files, seed, stored, run: await host.virsh('domid', name), observed: await read('web') }
    }
    const repeated = new Set<string>()
    async function runAndRepeat(operation: { run(): Promise<unknown> }) {
      await operation.run()
      const finished = await state()
      const name = (await host.domains())[0]
      if (name) expect((await host.virsh('dumpxml', name, '--inactive')).match(/urn:nodeyard/g)).toHaveLength(1)
      // Last first, so that none mends what another broke.
      for (const args of sent.splice(0).reverse()) {
        await host.virsh(...args).catch(() => 'libvirt refused it')
        repeated.add(args[0])
      }
      expect(await state()).toEqual(finished)
    }

    const data = (size_gb: number) => ({ volumes: [{ name: 'data', size_gb }] })
    await host.addNetwork('<network><name>other</name><bridge name="virbr2" stp="off" delay="0"/></network>')
    const create = await plan('web', { ...TINY, ...data(1), networks: ['other', 'no-dhcp'] })
    await expect(create.run()).rejects.toThrow('held back')
    await runAndRepeat(create)
    await runAndRepeat(await plan('web', data(2)))
    // The interface that stays is detached, and attached again in first place.
    const changes = {
      ...data(3),
      prefix: 'new',
      memory: 64,
      vcpu: 2,
      networks: [{ name: 'no-dhcp' }],
      image: BLANK_IMAGE,
    }
    await runAndRepeat(await plan('web', changes))
    // Without the volume, its power is simply cut.
    await host.virsh('destroy new-web-1; detach-disk new-web-1 vdb --config; start new-web-1')
    await runAndRepeat(await planVerb('web', 'rebuild'))
    await runAndRepeat(await planDelete('web'))
    expect([...repeated].sort().join(' ')).toBe(
      'attach-device autostart blockresize define destroy detach-device-alias detach-disk domrename metadata setmaxmem ' +
        'setmem setvcpus shutdown start undefine vol-create vol-delete vol-resize vol-upload',
    )
  })

  /** Lets the next such command time out unsent, and gives the means to deliver it later. */
  function stall(command: string) {
    const { sendWrite } = writes
    let held: string[] | undefined
    const spy = vi.spyOn(writes, 'sendWrite').mockImplementation(async (writer, args, options) => {
      if (held || args[0] !== command) return sendWrite(writer, args, options)
      held = args
      throw new CloudError('outcome-unknown', 'stalled')
    })
    onTestFinished(() => spy.mockRestore())
    return () => host.virsh(...(held ?? [])).catch(() => 'libvirt refused it')
  }

  test('a stalled resize cannot shrink a disk that has since grown again', async () => {
    const { apply, plan } = directDriver()
    await apply('web', IDLE)
    const deliver = stall('blockresize')
    const first = await plan('web', { disk_gb: 2 })
    await expect(first.run()).rejects.toThrow('stalled')
    await first.run()

    const second = await plan('web', { disk_gb: 3 })
    await second.run()
    await deliver()
    expect(await host.virsh('domblkinfo', 'web-1', 'vda')).toMatch(new RegExp(`Capacity: +${3 * 2 ** 30}\n`))
    expect(second.review).toContain('Restarts web-1')
    // With no write unaccounted for, a disk grows while the VM runs, time after time.
    const run = await host.virsh('domid', 'web-1')
    for (const disk_gb of [4, 5]) await apply('web', { disk_gb })
    expect(await host.virsh('domid', 'web-1')).toBe(run)
  })

  test('the name of a volume is not used again while a stalled delete could still arrive', async () => {
    const { apply, plan, planCleanUp } = directDriver()
    const data = { volumes: [{ name: 'data', size_gb: 1 }] }
    await apply('db', { ...BLANK, ...data })
    await host.virsh('destroy', 'db-1')
    const cleanUp = await planCleanUp('db', await apply('db', { volumes: [] }))
    stall('vol-delete')
    await expect(cleanUp.run()).rejects.toThrow('stalled')
    await cleanUp.run()

    const again = await plan('db', data)
    await expect(again.run()).rejects.toMatchObject({ type: 'busy' })
    onTestFinished(() => void vi.useRealTimers())
    vi.setSystemTime(Date.now() + 5 * 60_000)
    await again.run()
    expect((await host.files()).filter((file) => file.includes('data'))).toEqual(['db-1.volume-data.qcow2'])
  })

  test('a write whose worker stood still after its permit is not sent', async () => {
    const { plan, hooks } = directDriver()
    const create = await plan('web', BLANK)
    onTestFinished(() => void vi.useRealTimers())
    hooks.beforeWrite = async () => void vi.setSystemTime(Date.now() + 11_000)
    await expect(create.run()).rejects.toMatchObject({ type: 'busy' })
    expect(await host.domains()).toEqual([])
  })

  test('a write that another worker gets in first is not an error', async () => {
    const [first, second] = [directDriver(), directDriver()]
    const { contexts, steps } = await first.plan('web', { ...BLANK, networks: ['no-dhcp'] })
    for (const position of [0, 1]) {
      const start = ({ connection }: typeof first) => connection.steps[steps[position].type].start(contexts[position])
      first.hooks.beforeWrite = async () => void (await start(second))
      expect(await start(first)).toMatchObject({ state: 'done' })
    }
    expect(first.writes()).toEqual(['define', 'vol-create'])
    expect((await first.read('web')).nodes).toMatchObject([{ name: 'web-1', health: 'stopped' }])
  })
}
