import * as z from 'zod'
import { field, refuse, text } from '@/lib/core/field'
import type { Spec } from '@/lib/core/json'
import { isStoredSecret, linesOf, PUBLIC_KEY } from './login'

const over =
  (...transports: string[]) =>
  (settings: Spec): boolean =>
    transports.includes(String(settings.transport))

const isHost = (host: string): boolean => z.regexes.hostname.test(host) || z.regexes.ipv6.test(host)

const pem = z.string().max(65_536)
const certificate = pem.includes('-----BEGIN CERTIFICATE-----', 'Must be a certificate in PEM form.')
const privateKey = pem
  .refine(
    (key) => key.includes('PRIVATE KEY-----') || isStoredSecret(key),
    'Must be a private key, from its BEGIN line to its END line.',
  )
  .refine((key) => !/ENCRYPTED(?: PRIVATE|\r?\n)/.test(key), 'Must be a key without a passphrase.')

const fields = z.strictObject({
  transport: field(z.enum(['local', 'ssh', 'tls']).optional(), {
    label: 'Connection',
    help: 'local is the libvirt socket of the machine that runs Nodeyard. ssh and tls reach another host.',
    default: 'local',
    common: true,
    filled: true,
  }),
  host: field(
    z.string().refine(isHost, 'Must be a host name or an IP address alone, without a scheme, user or port.').optional(),
    {
      label: 'Host',
      help: 'Its DNS name or IP address.',
      placeholder: 'kvm1.example.com',
      common: true,
      when: over('ssh', 'tls'),
    },
  ),
  port: field(z.int().min(1).max(65_535).optional(), {
    label: 'Port',
    help: 'Where sshd or libvirtd listens.',
    placeholder: '22 for SSH, 16514 for TLS',
    common: true,
    when: over('ssh', 'tls'),
  }),
  user: field(text(/^\w[\w.-]{0,63}$/, 'Must be a login name.').optional(), {
    label: 'SSH user',
    help: "A login that may use the host's libvirt socket, such as a member of the libvirt group.",
    common: true,
    when: over('ssh'),
  }),
  private_key: field(privateKey.optional(), {
    label: 'SSH private key',
    help: "A key without a passphrase, listed in the user's authorized_keys.",
    secret: true,
    multiline: true,
    common: true,
    when: over('ssh'),
  }),
  host_key: field(
    pem
      .refine(
        (keys) => linesOf(keys).some((line) => PUBLIC_KEY.test(line)),
        'Must be an SSH public key, such as "ssh-ed25519 AAAA…".',
      )
      .optional(),
    {
      label: 'SSH host key',
      help: "The host's /etc/ssh/ssh_host_ed25519_key.pub, or its lines from known_hosts. Any other key is refused.",
      placeholder: 'ssh-ed25519 AAAA…',
      multiline: true,
      common: true,
      when: over('ssh'),
    },
  ),
  ca_certificate: field(certificate.optional(), {
    label: 'CA certificate',
    help: "The authority that signed the host's certificate. Any other is refused.",
    multiline: true,
    common: true,
    when: over('tls'),
  }),
  client_certificate: field(certificate.optional(), {
    label: 'Client certificate',
    help: 'What Nodeyard presents to the host.',
    multiline: true,
    common: true,
    when: over('tls'),
  }),
  client_key: field(privateKey.optional(), {
    label: 'Client key',
    help: "The client certificate's private key.",
    secret: true,
    multiline: true,
    common: true,
    when: over('tls'),
  }),
})

export type HostSettings = z.infer<typeof fields>

const NEEDED = {
  local: [],
  ssh: ['host', 'user', 'private_key', 'host_key'],
  tls: ['host', 'ca_certificate', 'client_certificate', 'client_key'],
} as const

export const account = fields.superRefine((settings, context) => {
  const transport = settings.transport ?? 'local'
  for (const key of NEEDED[transport]) if (!settings[key]) refuse(context, key, `Required for ${transport}.`)
  // Ignoring the host would quietly put the VMs on this machine.
  if (transport === 'local' && settings.host)
    refuse(context, 'host', 'A local connection takes no host. Choose ssh or tls.')
})
