import { spawn } from 'node:child_process'
import path from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Browser, BrowserContextOptions } from '@playwright/test'
import { eventually, startHost, type TestHost } from '@/test/libvirt/host'
import { openSession, startBrowser } from '../kit/browser'
import { median, repeat } from '../kit/measure'
import { type Bench, startProduct } from '../kit/product'
import { compare, size } from '../kit/report'

const DOMAINS = 200
const FIRST_PORT = 9090
const DEADLINE_MS = 60_000

const domain = (index: number) => `<domain type='qemu'><name>vm${String(index + 1).padStart(3, '0')}</name>
  <memory unit='MiB'>32</memory><vcpu>1</vcpu><os><type arch='x86_64' machine='pc'>hvm</type></os>
  <devices><controller type='usb' model='none'/><memballoon model='none'/></devices></domain>`

interface Side {
  url: string
  options?: BrowserContextOptions
  /** These two are expressions for the page. */
  isUsable: string
  showsPaused: string
}

/** A script's promise of the moment at which an expression first holds. */
const momentOf = (expression: string) => `new Promise((resolve) => {
  const look = () => (${expression}) ? resolve(Date.now()) : setTimeout(look, 4)
  look()
  setTimeout(() => resolve(0), ${DEADLINE_MS})
})`

async function visit(browser: Browser, host: TestHost, side: Side) {
  const context = await browser.newContext({ ...side.options, viewport: { width: 1440, height: 900 } })
  await context.addInitScript(`
    // Without KVM, cockpit-machines shows a warning in place of its list.
    localStorage.setItem('virtualization-disabled-ignored', 'true')
    // Nodeyard's rows arrive as HTML. Its first poll shows that the scripts have taken over.
    const send = fetch
    window.fetch = (...given) => ((window.isLive ||= String(given[0]).includes('/changes')), send(...given))
    window.usableAt = ${momentOf(side.isUsable)}
    window.pausedAt = window.usableAt.then(() => ${momentOf(side.showsPaused)})`)
  const page = await context.newPage()
  const scripts: Promise<{ responseBodySize: number }>[] = []
  page.on('requestfinished', (request) => request.resourceType() === 'script' && scripts.push(request.sizes()))

  await page.goto(side.url, { waitUntil: 'commit' })
  const loadMs = await page.evaluate<number>('usableAt.then((at) => at - performance.timeOrigin)')
  await delay(2000)
  const scriptBytes = (await Promise.all(scripts)).reduce((sum, { responseBodySize }) => sum + responseBodySize, 0)
  const suspendedAt = Date.now()
  await host.virsh('suspend', 'vm001')
  const pauseMs = (await page.evaluate<number>('pausedAt')) - suspendedAt
  if (loadMs < 0 || pauseMs < 0) throw new Error(`${side.url} shows: ${(await page.innerText('body')).slice(0, 1000)}`)
  await context.close()
  await host.virsh('resume', 'vm001')
  await delay(2000)
  return { loadMs, scriptBytes, pauseMs }
}

export async function run(bench: Bench) {
  const host = await startHost()
  bench.defer(host.stop)
  await host.define(...Array.from({ length: DOMAINS }, (_, index) => domain(index)))
  await host.virsh('start', 'vm001')
  // These end with the host. They stay on the benchmark's network, where the browser is.
  const env = { PATH: '/usr/sbin:/usr/bin', HOME: '/run/home', XDG_RUNTIME_DIR: '/run/user/0' }
  const enter = host.enter.filter((word) => word !== '--net')
  const onHost = (...command: string[]) => spawn('nsenter', [...enter, ...command], { env, stdio: 'ignore' })
  onHost('bash', path.join(import.meta.dirname, '../kit/cockpit.sh'))

  const product = await startProduct(bench, { env: { NODEYARD_LIBVIRT_SOCKET: host.socket } })
  const settings = { transport: 'local' }
  const account = await product.api('POST', '/accounts', { name: 'host', provider: 'libvirt', settings })
  await product.api('POST', `/accounts/${account.id}/refresh`)
  const { storageState, headers } = await openSession(product)
  await product.drain('/nodes', headers)
  const browser = await startBrowser(bench)

  const ours = await repeat(bench.rounds, () =>
    visit(browser, host, {
      url: `${product.url}/nodes`,
      options: { storageState },
      isUsable: `window.isLive && document.querySelector('tbody tr')`,
      showsPaused: `/paused/i.test(document.querySelector('tbody tr').textContent)`,
    }),
  )
  // So that Nodeyard's listings take no processor from its peer.
  await product.process.stop()
  const theirs = await repeat(bench.rounds, async (round) => {
    // One that has been idle asks for a login, so each round has its own.
    const port = String(FIRST_PORT + round)
    onHost('/usr/lib/cockpit/cockpit-ws', '--address', '127.0.0.1', '--port', port, '--local-session=cockpit-bridge')
    await eventually(() => fetch(`http://127.0.0.1:${port}/ping`), 10_000)
    await delay(700)
    return visit(browser, host, {
      url: `http://127.0.0.1:${port}/cockpit/@localhost/machines/index.html`,
      isUsable: `document.getElementById('vm-vm001-system-name')`,
      showsPaused: `/paused/i.test(document.getElementById('vm-vm001-system-state').textContent)`,
    })
  })

  const both = (figure: keyof (typeof ours)[0]) =>
    [median(ours.map((sample) => sample[figure])), median(theirs.map((sample) => sample[figure]))] as const
  compare('200 domains, against cockpit-machines', ...both('loadMs'), 0.1)
  compare('JavaScript transferred', ...both('scriptBytes'), 0.5, size)
  compare('virsh suspend, until the page shows it', ...both('pauseMs'), 2)
}
