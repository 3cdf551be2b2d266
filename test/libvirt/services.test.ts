import { readFile } from 'node:fs/promises'
import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { database } from '@/db/client'
import { audit } from '@/db/schema'
import { connectionFor } from '@/lib/engine/connections'
import { kindOf } from '@/lib/providers/specs'
import { refreshAccount } from '@/lib/services/accounts/refresh'
import { removeAccount } from '@/lib/services/accounts/remove'
import { updateAccount } from '@/lib/services/accounts/update'
import { setGuardRails } from '@/lib/services/guard-rails/set'
import { deleteImage } from '@/lib/services/images/delete'
import { listImages } from '@/lib/services/images/list'
import { uploadImage } from '@/lib/services/images/upload'
import { listLeftovers } from '@/lib/services/leftovers/list'
import { exportInventory } from '@/lib/services/nodes/ansible'
import { getConsole } from '@/lib/services/nodes/console'
import { listNodes } from '@/lib/services/nodes/list'
import { getOperation } from '@/lib/services/operations/get'
import { retryOperation } from '@/lib/services/operations/retry'
import { planCleanUp } from '@/lib/services/plans/clean-up'
import { planDelete } from '@/lib/services/plans/delete'
import { planFromFile } from '@/lib/services/plans/from-file'
import { planVerb } from '@/lib/services/plans/verb'
import { adoptResource } from '@/lib/services/resources/adopt'
import { getResource } from '@/lib/services/resources/get'
import { listResources } from '@/lib/services/resources/list'
import { findAccount } from '@/lib/store/accounts'
import { writeListing } from '@/lib/store/inventory/listing'
import { nextObservationOrder } from '@/lib/store/inventory/order'
import { findResource } from '@/lib/store/inventory/resource'
import { readInventory } from '../ansible'
import { emulatedWorld } from '../conformance/subject'
import { has } from '../needs'
import { refused, type Stack, startStack } from '../stack'
import { run } from './guests'
import { BLANK_IMAGE, eventually, IDLE_IMAGE, TINY } from './host'
import { startSsh } from './remote'
import { strangerXml } from './stranger'
import { libvirtWorld } from './world'

const BLANK = { image: BLANK_IMAGE, vcpu: 1, memory: 64, networks: ['no-dhcp'] }

describe.skipIf(!has('libvirt'))('libvirt through the services', () => {
  let stack: Stack
  let world: Awaited<ReturnType<typeof libvirtWorld>>
  let accountId: string
  beforeAll(async () => {
    ;[stack, world] = await Promise.all([startStack(), libvirtWorld()])
    accountId = (await stack.connect(world.account)).id
  })
  afterAll(async () => {
    await stack?.stop()
    await world?.close()
  })

  const plan = (name: string, spec: object) =>
    planFromFile(stack.admin, { kind: 'libvirt-instances', name, account: 'lab', spec: { ...spec } })
  const create = async (name: string, spec: object) => (await stack.succeed(await plan(name, spec))).resource.id
  const remove = async (id: string) => stack.succeed(await planDelete(stack.admin, id))
  const nodesOf = async (pool: string) => (await listNodes(stack.admin, { pool })).items
  const leftovers = async () => (await listLeftovers(stack.admin, {})).items.map(({ label }) => label)

  test('a lease and a change made with virsh both show without a refresh, and a host that is down is stale', async () => {
    const id = await create('live', TINY)
    // Well within the 30 s after which an account at rest is read anyway.
    const soon = (check: () => Promise<unknown>) => vi.waitFor(check, { timeout: 15_000, interval: 50 })
    await eventually(() => world.host.virsh('domifaddr', 'live-1'))
    await soon(async () =>
      expect(await nodesOf(id)).toMatchObject([{ health: 'healthy', privateIps: [expect.any(String)] }]),
    )

    await world.host.whileDown(async () => {
      await soon(async () => expect(await nodesOf(id)).toMatchObject([{ name: 'live-1', health: 'unknown' }]))
    })
    await refreshAccount(stack.admin, accountId)
    await world.host.virsh('destroy', 'live-1')
    await soon(async () => expect(await nodesOf(id)).toMatchObject([{ health: 'stopped' }]))

    // A listing that began before an event does not overwrite what the event's read found, even if that was no news.
    const order = await nextObservationOrder()
    const account = await findAccount(database(), accountId)
    const listing = await (await connectionFor(account)).list()
    await eventually(async () => {
      await world.host.virsh('desc', 'live-1', '--config', crypto.randomUUID())
      return (await findResource(database(), id)).observedOrder > order
    })
    listing.resources[0].state = 'paused'
    await writeListing({ account, listing, order, kindOf })
    expect(await findResource(database(), id)).toMatchObject({ state: 'shut off' })
    await remove(id)
  })

  test("a stranger's domain is left alone until it is adopted", async () => {
    await world.host.define(strangerXml('Their VM'))
    await refreshAccount(stack.admin, accountId)
    const [{ id }] = (await listResources(stack.admin, { name: 'Their VM' })).items
    expect(await refused(plan('Their VM', { memory: 96 }))).toMatchObject({ code: 'not-adopted' })
    await adoptResource(stack.admin, id)
    await stack.succeed(await plan('Their VM', { memory: 96, metadata: { owner: 'them' } }))
    expect(await getResource(stack.admin, id)).toMatchObject({ drift: [], spec: { memory: 96 } })
    await remove(id)
  })

  test('an SSH account keeps its key through an edit, and needs it again for another host', async ({
    onTestFinished,
  }) => {
    const { settings, close } = await startSsh(world.host)
    onTestFinished(close)
    const { id, status } = await stack.connect({ name: 'far', provider: 'libvirt', settings })
    expect(status).toBe('fresh')
    await updateAccount(stack.admin, id, { settings: { host_key: `${settings.host_key} renamed` } })
    expect(await refreshAccount(stack.admin, id)).toMatchObject({ status: 'fresh' })
    expect((await refused(updateAccount(stack.admin, id, { settings: { host: '127.0.0.2' } }))).problems).toMatchObject(
      [{ path: 'private_key' }],
    )
    await removeAccount(stack.admin, id)
  })

  test('a detached volume is listed until it is attached again, or deleted by a plan of its own', async () => {
    const id = await create('kept', { ...BLANK, volumes: [{ name: 'data', size_gb: 1 }] })
    await world.host.virsh('destroy', 'kept-1')
    await stack.succeed(await plan('kept', { volumes: [] }))
    expect(await leftovers()).toEqual(['kept-1.volume-data.qcow2'])
    await stack.succeed(await plan('kept', { volumes: [{ name: 'data', size_gb: 1 }] }))
    expect(await leftovers()).toEqual([])

    await remove(id)
    expect(await leftovers()).toEqual(['kept-1.volume-data.qcow2'])
    const cleanUp = await planCleanUp(stack.admin, id)
    expect(cleanUp.confirmations).toEqual(['destroy:kept'])
    await stack.succeed(cleanUp)
    expect([await leftovers(), (await world.host.files()).filter((file) => file.startsWith('kept'))]).toEqual([[], []])
  })

  test('a build that breaks off is no drift, and a retry or a rebuild finishes it', async () => {
    const id = await create('half', { ...BLANK, image: IDLE_IMAGE })
    const failOnce = () => world.calls.fail({ action: 'attach-device', fault: 'invalid' })
    await failOnce()
    const scaling = await stack.run(await plan('half', { number: 2 }))
    expect(scaling.state).toBe('failed')
    await retryOperation(stack.admin, scaling.id)
    expect(await stack.settled(scaling.id)).toMatchObject({ state: 'succeeded' })

    const nodes = [(await nodesOf(id))[1].id]
    await failOnce()
    expect(await stack.run(await planVerb(stack.admin, id, { verb: 'rebuild', nodes }))).toMatchObject({
      state: 'failed',
    })
    await expect
      .poll(async () => (await nodesOf(id)).map(({ health }) => health), { timeout: 30_000 })
      .toEqual(['healthy', 'pending'])
    await stack.succeed(await planVerb(stack.admin, id, { verb: 'rebuild', nodes }))
    await expect
      .poll(() => getResource(stack.admin, id), { timeout: 60_000 })
      .toMatchObject({ drift: [], nodes: { healthy: 2 } })
    expect((await world.host.files()).filter((file) => file.startsWith('half'))).toHaveLength(4)
    await remove(id)
  })

  test('the console shows editors a guest that hangs, and "force it to stop, then retry" works', async () => {
    const id = await create('hung', BLANK)
    const nodes = (await nodesOf(id)).map((node) => node.id)
    const watcher = await stack.addPerson('watcher@example.com', { [accountId]: 'operator' })
    expect(await refused(getConsole(watcher, nodes[0]))).toMatchObject({ code: 'forbidden' })
    const { pngBase64 } = await getConsole(stack.admin, nodes[0])
    const png = Buffer.from(String(pngBase64), 'base64')
    expect([png.toString('latin1', 1, 4), png.toString('latin1', png.length - 8, png.length - 4)]).toEqual([
      'PNG',
      'IEND',
    ])

    const resize = await stack.begin(await plan('hung', { memory: 96 }))
    const waitedLong = sql`update steps set handle = jsonb_set(handle, '{value,since}', '0')
      where operation_id = ${resize.id} and state = 'running'`
    const failure = await eventually(async () => {
      await database().execute(waitedLong)
      return (await getOperation(stack.admin, resize.id)).failure
    })
    expect(failure.message).toContain('force it to stop, then retry')
    await stack.succeed(await planVerb(stack.admin, id, { verb: 'force-stop', nodes }))
    expect(await getConsole(stack.admin, nodes[0])).toMatchObject({
      pngBase64: null,
      unavailable: expect.stringContaining('shut off'),
    })
    await retryOperation(stack.admin, resize.id)
    expect(await stack.settled(resize.id)).toMatchObject({ state: 'succeeded' })
    expect(await getResource(stack.admin, id)).toMatchObject({ drift: [], state: 'running', spec: { memory: 96 } })
    await remove(id)
  })

  test('user_data is checked and sealed, reaches a VM that is added later, and removing a VM is no drift', async () => {
    expect((await refused(plan('own', { ...BLANK, user_data: 'runcmd: [a' }))).problems).toMatchObject([
      { path: 'user_data' },
    ])
    const user_data = '#cloud-config\nruncmd: [echo marker-of-user-data]\n'
    const id = await create('own', { ...BLANK, user_data })
    expect((await plan('own', { user_data: `\ufeff${user_data.replaceAll('\n', '\r\n')}` })).action).toBe('none')
    await stack.succeed(await plan('own', { number: 2 }))
    const seed = (await world.host.files()).find((file) => file.startsWith('own-2.seed'))
    expect(await readFile(`${world.host.pool}/${seed}`, 'latin1')).toContain('marker-of-user-data')
    expect(await stack.dump()).not.toContain('marker-of-user-data')

    const removal = await planVerb(stack.admin, id, { verb: 'remove', nodes: [(await nodesOf(id))[0].id] })
    expect(removal.confirmations).toEqual(['destroy:own'])
    await stack.succeed(removal)
    expect(await getResource(stack.admin, id)).toMatchObject({ drift: [], spec: { number: 1 } })
    expect(await nodesOf(id)).toMatchObject([{ name: 'own-2' }])
    await remove(id)
  })

  test('a new password rebuilds, and neither it nor its hash is stored in the open', async () => {
    const id = await create('locked', { ...BLANK, password: 'first secret words' })
    expect((await plan('locked', { password: 'first secret words' })).action).toBe('none')
    const change = await plan('locked', { password: 'second secret words' })
    expect(change).toMatchObject({ action: 'replace', changes: [{ path: 'password_hash' }] })
    await stack.succeed(change)
    expect((await getResource(stack.admin, id)).spec).not.toHaveProperty('password')
    expect(await stack.dump()).not.toMatch(/secret words|\$6\$/)
    await remove(id)
  })

  test('an editor uploads an image, which cannot be overwritten, or deleted while in use', async () => {
    const operator = await stack.addPerson('operator@example.com', { [accountId]: 'operator' })
    const editor = await stack.addPerson('editor@example.com', { [accountId]: 'editor' })
    const bytes = await readFile(`${world.host.pool}/${BLANK_IMAGE}`)
    const file = () => ({ sizeBytes: bytes.length, content: Readable.from([bytes.subarray(0, 7), bytes.subarray(7)]) })
    const name = `my <image> & 'more' $(x).img`
    expect(await refused(uploadImage(operator, accountId, { name }, file()))).toMatchObject({ code: 'forbidden' })
    for (const rail of ['readOnly', 'requiresApproval']) {
      await setGuardRails(stack.admin, accountId, { [rail]: true })
      for (const person of [editor, stack.admin])
        expect(await refused(uploadImage(person, accountId, { name }, file()))).toMatchObject({ code: 'forbidden' })
      await setGuardRails(stack.admin, accountId, { [rail]: false })
    }
    await uploadImage(editor, accountId, { name }, file())
    expect((await readFile(`${world.host.pool}/${name}`)).equals(bytes)).toBe(true)
    expect((await refused(uploadImage(editor, accountId, { name }, file()))).message).toContain('never overwritten')

    const id = await create('user', { ...BLANK, image: name })
    await world.host.virsh('destroy', 'user-1')
    expect((await listImages(operator, accountId)).images).toContainEqual(
      expect.objectContaining({ name, format: 'qcow2', usedBy: ['user-1'] }),
    )
    expect((await refused(deleteImage(editor, accountId, { name }))).message).toContain('in use by user-1')
    const root = (await world.host.files()).find((known) => known.startsWith('user-1.root')) ?? ''
    expect((await refused(deleteImage(editor, accountId, { name: root }))).message).toContain('no base image')
    await remove(id)
    expect(await refused(deleteImage(operator, accountId, { name }))).toMatchObject({ code: 'forbidden' })
    await deleteImage(editor, accountId, { name })
    expect(await world.host.files()).not.toContain(name)
    const done = (await database().select().from(audit)).filter(
      (row) => row.action.startsWith('image.') && row.outcome === 'done',
    )
    expect(done.map(({ action, actor }) => `${action} ${actor}`).sort()).toEqual([
      'image.delete editor@example.com',
      'image.upload editor@example.com',
    ])
  })

  test('only what was uploaded or chosen as an image can be deleted as one', async () => {
    const names = ['copied.qcow2', 'database.qcow2']
    for (const name of names) await world.host.virsh('vol-create-as', 'default', name, '1MiB', '--format', 'qcow2')
    const disk = `<disk type="file"><source file="${world.host.pool}/database.qcow2"/><target dev="vda"/></disk>`
    await world.host.define(strangerXml('theirs', disk))
    await refreshAccount(stack.admin, accountId)
    const [{ id }] = (await listResources(stack.admin, { name: 'theirs' })).items
    await adoptResource(stack.admin, id)
    await remove(id)
    const listed = async () =>
      (await listImages(stack.admin, accountId)).images.filter(({ name }) => names.includes(name))

    for (const name of names)
      expect((await refused(deleteImage(stack.admin, accountId, { name }))).message).toMatch(/uploaded|leftovers/)
    expect(await listed()).toMatchObject([{ name: 'copied.qcow2', origin: 'found' }])
    await remove(await create('chooser', { ...BLANK, image: 'copied.qcow2' }))
    expect(await listed()).toMatchObject([{ origin: 'chosen' }])
    await deleteImage(stack.admin, accountId, { name: 'copied.qcow2' })

    // Another file of the same name is not the one that was chosen.
    await world.host.virsh('vol-create-as', 'default', 'copied.qcow2', '1MiB', '--format', 'qcow2')
    expect(await listed()).toMatchObject([{ origin: 'found' }])
    expect(await world.host.files()).toContain('database.qcow2')
  })

  test('an upload stops when the account becomes read-only', async () => {
    const bytes = await readFile(`${world.host.pool}/${BLANK_IMAGE}`)
    async function* content() {
      await setGuardRails(stack.admin, accountId, { readOnly: true })
      yield bytes
    }
    const before = await world.host.files()
    const upload = uploadImage(
      stack.admin,
      accountId,
      { name: 'late.qcow2' },
      { sizeBytes: bytes.length, content: content() },
    )
    const outcome = await upload.then(
      () => 'uploaded',
      (error) => error.message,
    )
    await setGuardRails(stack.admin, accountId, { readOnly: false })
    expect(outcome).toContain('read-only')
    expect(await world.host.files()).toEqual(before)
  })

  test('an upload that is unsafe, no image, or cut short leaves nothing behind', async () => {
    const before = await world.host.files()
    async function made(format: string, ...options: string[]) {
      await run('qemu-img', ['create', '-f', format, ...options, `${world.host.dir}/made`, '1M'])
      return readFile(`${world.host.dir}/made`)
    }
    const refusalOf = async (bytes: Buffer, sizeBytes = bytes.length, name = 'bad.qcow2') =>
      (await refused(uploadImage(stack.admin, accountId, { name }, { sizeBytes, content: Readable.from([bytes]) })))
        .message
    const sound = await made('qcow2')
    const disguised = await made('vmdk')
    disguised.writeUInt16BE(0x55aa, 510)

    expect(await refusalOf(await made('qcow2', '-F', 'qcow2', '-b', `${world.host.pool}/${BLANK_IMAGE}`))).toContain(
      'names a backing file',
    )
    expect(await refusalOf(await made('qcow2', '-o', `data_file=${world.host.dir}/data`))).toContain(
      'names a data file',
    )
    expect(await refusalOf(Buffer.from('<html>404</html>'))).toContain('neither a qcow2 image nor')
    expect(await refusalOf(disguised)).toContain('libvirt reads bad.qcow2 as vmdk')
    expect(await refusalOf(sound.subarray(0, 70_000), sound.length)).toContain('broke off')
    const whole = await readFile(`${world.host.pool}/${TINY.image}`)
    for (const length of [1000, whole.length / 2, whole.length - 512])
      expect(await refusalOf(whole.subarray(0, length))).toContain('is cut short')
    async function* hangingUp() {
      yield sound.subarray(0, 70_000)
      throw new Error('aborted')
    }
    await refused(
      uploadImage(stack.admin, accountId, { name: 'bad.qcow2' }, { sizeBytes: sound.length, content: hangingUp() }),
    )
    expect(await refusalOf(sound, 2 ** 52)).toContain('free')
    expect(await refusalOf(sound, sound.length, '../escape')).toContain('no slash')
    expect(await refusalOf(sound, sound.length, 'web-1.volume-data.qcow2')).toContain('kept for the disks')
    expect(await world.host.files()).toEqual(before)
  })

  test.skipIf(!has('ansible'))(
    'ansible-inventory reads VMs and cloud nodes, as far as the caller may see them',
    async ({ onTestFinished }) => {
      const cloud = await emulatedWorld('ack')
      onTestFinished(cloud.close)
      await stack.connect(cloud.account)
      const metadata = { role: 'db', ansible_ssh_common_args: '-o ProxyCommand=true' }
      const id = await create('db', { ...TINY, domain: 'example.test', user: 'ops', metadata, wait_for_lease: true })
      const [[vm], [node]] = [
        await nodesOf(id),
        (await listNodes(stack.admin, { account: cloud.account.name })).items.filter(
          ({ cluster }) => cluster?.name === 'demo',
        ),
      ]

      const inventory = await readInventory(await text(await exportInventory(stack.admin)))
      const [address] = vm.privateIps
      expect(inventory._meta.hostvars['db-1.example.test']).toEqual({
        ansible_host: address,
        nodeyard_private_ip: address,
        ansible_user: 'ops',
        role: 'db',
      })
      expect(inventory._meta.hostvars[node.name]).toMatchObject({
        ansible_host: node.privateIps[0],
        nodeyard_zone: node.zone,
      })
      expect(inventory).toMatchObject({
        account_lab: { children: ['pool_lab_db'] },
        account_sandbox_ack: { children: expect.arrayContaining(['cluster_sandbox_ack_demo']) },
        cluster_sandbox_ack_demo: {
          children: expect.arrayContaining([`pool_sandbox_ack_demo_${node.resource.name.replaceAll('-', '_')}`]),
        },
      })
      const viewer = await stack.addPerson('viewer@example.com', { [accountId]: 'viewer' })
      expect(await text(await exportInventory(viewer))).toBe(
        await text(await exportInventory(stack.admin, { resource: id })),
      )
    },
  )
})
