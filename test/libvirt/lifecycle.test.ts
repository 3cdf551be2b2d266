import { copyFile, readdir } from 'node:fs/promises'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import type { Spec } from '@/lib/core/json'
import { has } from '../needs'
import { directDriver, refOf, useHost } from './direct'
import { BLANK, BLANK_IMAGE, IDLE, IDLE_IMAGE, IMAGES, TINY, TINY_IMAGE } from './host'

const KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA'
const HASH = '$1$SaltSalt$GhE887kYCerthShgxern00'
const diskBySerial = (name: string) => `/dev/$(grep -lx ${name} /sys/block/*/serial | cut -d/ -f4)`

describe.skipIf(!has('libvirt'))('the life of libvirt instances', () => {
  const host = useHost()

  test('every input reaches a real VM as text, reads back the same, and shows in the outputs', async () => {
    const { apply, plan, read, connection } = directDriver()
    const [poolName, networkMac] = [`it's "a" <pool> & $(more); --help`, '52:54:00:aa:bb:cc']
    await host.addPool(poolName, `${host.dir}/odd 'folder' <&>`)
    const image = `--odd <path> 'a' "b" &amp; $(c).img`
    await copyFile(`${host.pool}/${TINY_IMAGE}`, `${host.pool}/${image}`)
    const authorized_key = `${KEY} ]]></name> &amp; "a": [b, #c] $(reboot); 'é😀\\\n${KEY} second`
    const spec = {
      ...TINY,
      image,
      flavor: 'small',
      prefix: 'lab',
      name_prefix: true,
      domain: 'example.test',
      name_fqdn: true,
      user: 'no',
      authorized_key,
      password_hash: HASH,
      instance_pool: poolName,
      disks: [{ name: 'scratch', size_gb: 2 }],
      volumes: [{ name: 'data', size_gb: 3, pool: 'default' }],
      networks: [{ name: 'default', mac: networkMac }, { name: 'no-dhcp' }],
      metadata: { role: 'db' },
      wait_for_lease: true,
    }
    await apply('web', spec)

    const name = 'lab-web-1.example.test'
    const observed = await read('web')
    const address = await host.addressIn(name)
    expect(observed.nodes).toMatchObject([
      {
        name,
        health: 'healthy',
        privateIps: [address],
        machineType: '1 vCPU, 128 MiB',
        facts: { address_source: 'DHCP lease' },
      },
    ])
    expect(await host.inGuest(name, 'hostname; nproc; cat /sys/block/vd[abc]/size')).toBe(
      ['lab-web-1', 1, 2 ** 21, 2 * 2 ** 21, 3 * 2 ** 21].join('\n'),
    )
    expect(JSON.parse(await host.inGuest(name, 'tail -n +2 /seed/user-data'))).toMatchObject({
      hostname: 'lab-web-1',
      fqdn: name,
      users: [{ name: 'no', hashed_passwd: HASH, ssh_authorized_keys: authorized_key.split('\n') }],
    })
    expect(observed.outputs).toMatchObject({
      instance: [
        {
          name,
          fqdn: name,
          network_interface: [{ mac: networkMac, addresses: [address] }, { network_name: 'no-dhcp' }],
        },
      ],
      system_flavor: { name: 'small', vcpu: 1, memory: 128, disk_gb: 1 },
      system_os: { image, pool: 'default', format: 'qcow2' },
      volume_os: [{ target: 'vda', size_gb: 1, pool: poolName }],
      volumes_extra: [
        { name: 'scratch', target: 'vdb', size_gb: 2, pool: poolName, persistent: false },
        { name: 'data', target: 'vdc', size_gb: 3, pool: 'default', persistent: true },
      ],
    })
    expect(await plan('web', spec)).toMatchObject({ changes: [], steps: [] })
    expect((await connection.list()).resources).toEqual([observed])
    expect(`${JSON.stringify(observed)} ${await host.virsh('dumpxml', name)}`).not.toContain('GhE887')
  })

  test('a UEFI guest boots with its cloud-config and static address, and its variables go with it', async () => {
    const { apply, plan, planDelete, read } = directDriver()
    const networks = [
      { name: 'default', address: '192.168.150.5/24', gateway: '192.168.150.1', dns: ['192.168.150.1'] },
    ]
    const user_data = '#cloud-config\nusers: [{name: marker}]\nruncmd: [[touch, /ready]]\n'
    const spec = { ...TINY, memory: 256, firmware: 'uefi', networks, user_data }
    await apply('web', spec)
    const seed = (file: string) => host.inGuest('web-1', `test -d /sys/firmware/efi && cat /seed/${file}`)
    expect(parse(await seed('user-data'))).toMatchObject({
      users: [{ name: 'cloud' }, { name: 'marker' }],
      runcmd: [['touch', '/ready']],
    })
    expect(parse(await seed('network-config')).ethernets.eth0).toEqual({
      match: expect.anything(),
      'set-name': 'eth0',
      addresses: ['192.168.150.5/24'],
      routes: [{ to: '0.0.0.0/0', via: '192.168.150.1' }],
      nameservers: { addresses: ['192.168.150.1'] },
    })
    expect(`${JSON.stringify(await read('web'))} ${await host.virsh('dumpxml', 'web-1')}`).not.toContain('marker')
    expect(await plan('web', spec)).toMatchObject({ changes: [], steps: [] })
    expect((await plan('web', { user_data: 'runcmd: [reboot]' })).effects.nodes).toMatchObject([{ fate: 'rebuilt' }])

    const variables = () => readdir(`${host.dir}/lib/qemu/nvram`)
    expect(await variables()).toEqual([`${await host.virsh('domuuid', 'web-1')}_VARS.fd`])
    await (await planDelete('web')).run()
    expect(await variables()).toEqual([])
  })

  test('new VMs are built side by side, each with an address of its own, and any one can be removed', async () => {
    const { apply, plan, planVerb, read, writes } = directDriver()
    const at = (address: string, name = 'no-dhcp') => ({ ...IDLE, networks: [{ name, address }] })
    const addresses = async () => (await read('web')).nodes?.map(({ name, privateIps }) => `${name} ${privateIps}`)
    await apply('web', { ...at('192.168.160.7/24'), number: 3, wait_for_lease: true })
    expect(writes().slice(0, 6)).toEqual([...Array(3).fill('define'), ...Array(3).fill('vol-create')])
    const all = ['web-1 192.168.160.7', 'web-2 192.168.160.8', 'web-3 192.168.160.9']
    expect(await addresses()).toEqual(all)

    const problemOf = async (...given: Parameters<typeof at>) =>
      (await plan('other', at(...given))).problems[0]?.message
    expect(await problemOf('192.168.160.8/24')).toBe('web-2 already has the address 192.168.160.8.')
    expect(await problemOf('192.168.160.1/24')).toContain("the host's own address")
    expect(await problemOf('192.168.150.20/24', 'default')).toContain('gives out 192.168.150.10 to 192.168.150.250')

    expect((await planVerb('web', 'remove')).problems).toMatchObject([
      { message: expect.stringContaining('delete web') },
    ])
    const runs = await host.virsh('domid web-1; domid web-3')
    await (await planVerb('web', 'remove', 'web-2')).run()
    expect([await addresses(), await host.virsh('domid web-1; domid web-3')]).toEqual([[all[0], all[2]], runs])
    expect((await host.files()).join()).not.toContain('web-2')

    // Plans that an earlier release stored give each step one VM, without the list around it.
    const refill = await plan('web', { number: 3 })
    for (const context of refill.contexts) context.input = (context.input.machines as Spec[])?.[0] ?? context.input
    await refill.run()
    expect(await addresses()).toEqual(all)
  })

  test('scaling leaves the VMs that stay alone, and names each disk that it destroys', async () => {
    const { apply, plan, planDelete, kind } = directDriver()
    await apply('web', { ...BLANK, disks: [{ name: 'scratch', size_gb: 1 }] })
    const [first, filesOfOne] = [await host.virsh('domid', 'web-1'), await host.files()]

    await apply('web', { number: 2 })
    expect(await host.domains()).toEqual(['web-1', 'web-2'])
    const added = (await host.files()).filter((file) => !filesOfOne.includes(file))
    expect(added).toHaveLength(3)

    const down = await plan('web', { number: 1 })
    for (const file of added) expect(down.effects.disks?.join()).toContain(file)
    expect(down).toMatchObject({ nodesAfter: 1, effects: { nodes: [{ fate: 'deleted', nodes: [{ name: 'web-2' }] }] } })
    await down.run()
    expect([await host.virsh('domid', 'web-1'), await host.files()]).toEqual([first, filesOfOne])

    await (await planDelete('web')).run()
    expect([await host.domains(), await host.files()]).toEqual([[], IMAGES])
    expect(await kind.read(refOf('web'))).toBeNull()
  })

  test('a volume keeps its data when it grows, and when its VM is replaced, deleted and made again', async () => {
    const { apply, plan, planDelete, planCleanUp, connection } = directDriver()
    const data = (size_gb: number) => ({ volumes: [{ name: 'data', size_gb }] })
    const marks = () =>
      host.inGuest('db-1', `head -c 6 ${diskBySerial('data')}; head -c 6 ${diskBySerial('scratch')} | tr -d '\\0'`)
    await apply('db', { ...TINY, ...data(2), disks: [{ name: 'scratch', size_gb: 1 }] })
    await host.inGuest(
      'db-1',
      `printf marker >${diskBySerial('data')}; printf +other >${diskBySerial('scratch')}; sync`,
    )
    const [boot, uuid] = [await host.virsh('domid', 'db-1'), await host.virsh('domuuid', 'db-1')]

    await apply('db', { ...data(4), disk_gb: 2 })
    expect(await host.virsh('domid', 'db-1')).toBe(boot)
    expect(await host.inGuest('db-1', `blockdev --getsize64 ${diskBySerial('data')}`)).toBe(`${4 * 2 ** 30}`)
    expect(await marks()).toBe('marker+other')
    expect((await plan('db', { ...data(1), disk_gb: 1 })).problems).toMatchObject([
      { path: 'disk_gb', message: expect.stringContaining('cannot shrink') },
      { path: 'volumes.0.size_gb', message: expect.stringContaining('holds 4 GiB') },
    ])

    await host.virsh('vol-clone', '--pool', 'default', TINY_IMAGE, 'newer.qcow2')
    const ephemeral = (await host.files()).filter((file) => /root|seed|scratch/.test(file))
    const replace = await plan('db', { image: 'newer.qcow2' })
    for (const file of ephemeral) expect(replace.effects.disks?.join()).toContain(file)
    expect(replace.effects.nodes).toMatchObject([{ fate: 'rebuilt', pickedBy: 'change', count: 1 }])
    await replace.run()
    expect([await marks(), await host.virsh('domuuid', 'db-1')]).toEqual(['marker', uuid])
    expect((await host.files()).filter((file) => ephemeral.includes(file))).toEqual([])

    const left = await (await planDelete('db')).run()
    expect(await host.files()).toEqual([BLANK_IMAGE, 'db-1.volume-data.qcow2', IDLE_IMAGE, 'newer.qcow2', TINY_IMAGE])
    expect(await connection.presentParts?.(left)).toEqual([`${host.pool}/db-1.volume-data.qcow2`])

    const again = await plan('db', { ...TINY, ...data(4), disks: [{ name: 'scratch', size_gb: 1 }] })
    expect(again.review).toContain('Attaches again, with its data: db-1.volume-data.qcow2')
    await again.run()
    expect(await marks()).toBe('marker')
    expect((await planCleanUp('db', left)).problems[0].message).toContain('in use by db-1')

    expect(await apply('db', { volumes: [], disks: [] })).toEqual(left)
    expect((await host.files()).join()).not.toContain('scratch')
    await (await planCleanUp('db', left)).run()
    expect(await connection.presentParts?.(left)).toEqual([])
  })

  test('more memory means a clean restart that keeps UUID, MAC and disks, and force is used only when asked', async () => {
    const { apply, plan, planVerb, read, connection, writes } = directDriver()
    await apply('app', TINY)
    await host.virsh('desc', 'app-1', '--config', 'set by hand')
    const identity = async () => [
      await host.virsh('domuuid', 'app-1'),
      (await read('app')).nodes?.[0].facts?.mac,
      await host.files(),
    ]
    const before = await identity()

    const resize = await plan('app', { memory: 192, vcpu: 2 })
    expect(resize.review).toContain('Restarts app-1')
    expect(resize.effects).toMatchObject({ nodes: [{ fate: 'stopped', count: 1 }], disks: [] })
    await resize.run()
    expect(await host.inGuest('app-1', 'nproc; touch /tmp/ignore-power')).toBe('2')
    expect(await host.virsh('dominfo', 'app-1')).toMatch(/Used memory: +196608 KiB/)
    expect(await identity()).toEqual(before)
    expect(await host.virsh('desc', 'app-1')).toBe('set by hand')

    const [context] = (await plan('app', { memory: 128 })).contexts
    expect(await connection.steps.stop.start(context)).toMatchObject({ state: 'running' })
    await expect(connection.steps.stop.poll(context, { since: 0, pressedAt: 0 })).rejects.toThrow('did not shut down')
    expect(await host.virsh('domstate', 'app-1')).toBe('running')
    expect(writes()).not.toContain('destroy')

    await (await planVerb('app', 'force-stop')).run()
    expect(await read('app')).toMatchObject({ phase: 'stopped', nodes: [{ health: 'stopped', privateIps: [] }] })
    await apply('app', { memory: 128, vcpu: 1 })
    expect(await read('app')).toMatchObject({ state: 'shut off', spec: { memory: 128, vcpu: 1 } })
    expect((await planVerb('app', 'reboot')).problems[0].message).toBe('app-1: The VM is shut off.')
  })

  test('shut down, start and reboot', async () => {
    const { apply, planVerb, writes } = directDriver()
    await apply('app', TINY)
    await (await planVerb('app', 'shutdown')).run()
    expect(await host.virsh('domstate', 'app-1', '--reason')).toBe('shut off (shutdown)')
    await (await planVerb('app', 'start')).run()
    const boot = await host.virsh('domid', 'app-1')
    await (await planVerb('app', 'reboot')).run()
    expect(Number(await host.virsh('domid', 'app-1'))).toBe(Number(boot) + 1)
    await host.virsh('suspend', 'app-1')
    await (await planVerb('app', 'start')).run()
    expect(await host.virsh('domstate', 'app-1')).toBe('running')
    expect(writes()).not.toContain('destroy')
  })

  test('a delete asks a VM with a volume to shut down, and never cuts its power', async () => {
    const { apply, planDelete, planVerb, connection, writes } = directDriver()
    await apply('db', { ...BLANK, volumes: [{ name: 'data', size_gb: 1 }] })
    await host.virsh('suspend', 'db-1')
    expect((await planDelete('db')).problems).toMatchObject([{ message: expect.stringContaining('db-1 is paused') }])
    await host.virsh('resume', 'db-1')
    const removal = await planDelete('db')
    expect(removal.review).toContain('Shuts down db-1 cleanly first.')
    const pollAfter = (ms: number) =>
      connection.steps.stop.poll(removal.contexts[0], { since: Date.now() - ms, pressedAt: 0 })

    expect(await pollAfter(120_000)).toMatchObject({ state: 'running' })
    expect([await host.virsh('domstate', 'db-1'), writes().at(-1)]).toEqual(['running', 'shutdown'])
    await expect(pollAfter(181_000)).rejects.toThrow('force it to stop, then retry')
    expect(await host.virsh('domstate', 'db-1')).toBe('running')
    await (await planVerb('db', 'force-stop')).run()
    expect(await removal.run()).toMatchObject([{ label: 'db-1.volume-data.qcow2' }])
    expect([await host.domains(), await host.files()]).toEqual([
      [],
      [BLANK_IMAGE, 'db-1.volume-data.qcow2', IDLE_IMAGE, TINY_IMAGE],
    ])
  })

  test('a guest without a lease shows its first real address, and one that never answers is kept', async () => {
    const { plan, read, connection } = directDriver()
    const create = await plan('quiet', { ...TINY, networks: ['no-dhcp'], wait_for_lease: true })
    const [defining, building, starting, waiting] = create.contexts
    const wait = connection.steps['wait-for-address']
    await connection.steps.define.start(defining)
    await connection.steps.configure.start(building)
    await connection.steps.start.start(starting)
    const unknown = [{ privateIps: [], publicIps: [], reason: 'Running, address unknown.' }]

    await host.inGuest(
      'quiet-1',
      'ip link set lo up; ip addr add 169.254.7.7/16 dev eth0; ip addr add 127.0.0.9/8 dev eth0',
    )
    expect((await read('quiet')).nodes).toMatchObject(unknown)
    expect(await wait.start(waiting)).toMatchObject({ state: 'running' })
    await expect(wait.poll(waiting, 0)).rejects.toThrow('running, address unknown')
    expect(await host.virsh('domstate', 'quiet-1')).toBe('running')

    await host.inGuest('quiet-1', 'ip addr add 192.168.160.5/24 dev eth0')
    expect((await read('quiet')).nodes).toMatchObject([
      { privateIps: ['192.168.160.5'], facts: { address_source: 'guest agent' } },
    ])
    expect(await wait.recover(waiting)).toMatchObject({ state: 'done' })
  })
})
