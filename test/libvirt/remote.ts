import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import path from 'node:path'
import type { TestHost } from './host'
import { makeSshKey } from './pki'

/** The default, post-quantum one takes most of the time of a login. */
const QUICK_EXCHANGE = 'KexAlgorithms curve25519-sha256'

/** A loopback port that hands each connection to a command on the test host, as inetd would. */
async function listen(host: TestHost, command: string[]) {
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    spawn('nsenter', [...host.enter, ...command], { stdio: [socket, socket, 'ignore'] }).on('exit', () =>
      socket.destroy(),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { port: (server.address() as AddressInfo).port, close: () => void server.close() }
}

/** An sshd in front of the test host, and the account settings that reach it. */
export async function startSsh(host: TestHost) {
  const hostKey = await makeSshKey(path.join(host.dir, 'host-key'))
  const userKey = await makeSshKey(path.join(host.dir, 'user-key'))
  const config = path.join(host.dir, 'sshd_config')
  const lines = [`HostKey ${hostKey.file}`, `AuthorizedKeysFile ${userKey.file}.pub`, 'StrictModes no', 'UsePAM yes']
  await writeFile(config, [...lines, 'AuthenticationMethods publickey', QUICK_EXCHANGE, ''].join('\n'))
  const { port, close } = await listen(host, ['/usr/sbin/sshd', '-i', '-f', config])
  const login = { user: 'root', private_key: userKey.privateKey, host_key: hostKey.publicKey }
  return { settings: { transport: 'ssh', host: '127.0.0.1', port, ...login }, close }
}

/** The test host's TLS port, and the account settings that reach it. */
export async function startTls(host: TestHost) {
  const relay = `const s = require('net').connect(16514, '127.0.0.1'); process.stdin.pipe(s).pipe(process.stdout)
    s.on('close', () => process.exit())`
  const { port, close } = await listen(host, [process.execPath, '-e', relay])
  return { settings: { transport: 'tls', host: '127.0.0.1', port, ...host.certificates }, close }
}
