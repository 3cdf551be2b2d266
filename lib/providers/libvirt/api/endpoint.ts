import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import type { HostSettings } from '../specs/account'
import { linesOf, PUBLIC_KEY } from '../specs/login'
import { withFolder } from './temp-folder'

/** libvirt passes ssh no option for known hosts, so it runs this instead. It uses nothing of the server's own user. */
const SSH_WRAPPER = `#!/bin/sh
cd "$(dirname "$0")" || exit
exec ssh -F /dev/null -i key -o IdentitiesOnly=yes -o IdentityAgent=none -o PreferredAuthentications=publickey \\
  -o UserKnownHostsFile=known_hosts -o GlobalKnownHostsFile=/dev/null -o HostKeyAlias=host \\
  -o StrictHostKeyChecking=yes -o UpdateHostKeys=no -o ConnectTimeout=10 -o ServerAliveInterval=15 "$@"
`

/** OpenSSH refuses a key with Windows line ends, or without the last one. */
const asFile = (pem = ''): string => `${pem.replaceAll('\r', '').trim()}\n`

/** Builds the URI from checked fields, since a URI's parameters can run programs. Its files last as long as `use`. */
export function withUri<T>(settings: HostSettings, use: (uri: string) => Promise<T>): Promise<T> {
  if (settings.transport === 'ssh' || settings.transport === 'tls')
    return withFolder(async (folder) => use(await remoteUri(settings, folder)))
  const socket = process.env.NODEYARD_LIBVIRT_SOCKET
  return use(`qemu+unix:///system${socket ? `?socket=${encodeURIComponent(socket)}` : ''}`)
}

async function remoteUri(settings: HostSettings, folder: string): Promise<string> {
  const write = (name: string, content: string, mode = 0o600): Promise<void> =>
    writeFile(path.join(folder, name), content, { mode })
  const host = settings.host?.includes(':') ? `[${settings.host}]` : settings.host

  if (settings.transport === 'ssh') {
    const hostKeys = linesOf(settings.host_key).flatMap((line) => PUBLIC_KEY.exec(line)?.[1] ?? [])
    await write('known_hosts', hostKeys.map((key) => `host ${key}\n`).join(''))
    await write('key', asFile(settings.private_key))
    await write('ssh', SSH_WRAPPER, 0o700)
    const command = encodeURIComponent(path.join(folder, 'ssh'))
    return `qemu+ssh://${settings.user}@${host}:${settings.port ?? 22}/system?no_tty=1&command=${command}`
  }
  await write('cacert.pem', asFile(settings.ca_certificate))
  await write('clientcert.pem', asFile(settings.client_certificate))
  await write('clientkey.pem', asFile(settings.client_key))
  return `qemu+tls://${host}:${settings.port ?? 16514}/system?pkipath=${encodeURIComponent(folder)}`
}

/** Messages are told apart by their English text, and lease times are printed in the local zone. */
export function virshEnvironment(): NodeJS.ProcessEnv {
  // A session's line editor is to load no settings and keep no history.
  const lineEditor = { INPUTRC: '/dev/null', XDG_CACHE_HOME: '/dev/null' }
  return {
    PATH: process.env.PATH,
    LC_ALL: 'C.UTF-8',
    TZ: 'UTC',
    ...lineEditor,
  } as Partial<NodeJS.ProcessEnv> as NodeJS.ProcessEnv
}
