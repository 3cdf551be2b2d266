import ipaddr from 'ipaddr.js'
import type { Client } from '@/lib/services/sessions/open'

/** Those listed, or else this machine once Nodeyard has a public address, as a proxy must then stand in front. */
function isTrustedProxy(text: string): boolean {
  if (!ipaddr.isValid(text)) return false
  const address = ipaddr.process(text)
  const listed = process.env.NODEYARD_TRUSTED_PROXIES?.split(',')
    .map((range) => range.trim())
    .filter(ipaddr.isValidCIDR)
  if (!listed) return Boolean(process.env.NEXTAUTH_URL) && address.range() === 'loopback'
  return ipaddr.subnetMatch(address, { trusted: listed.map(ipaddr.parseCIDR) }, 'other') === 'trusted'
}

/** Anyone can write X-Forwarded-For, so it is read from the right, and only as far as our own proxies wrote it. */
export function clientOf(headers: Headers): Client {
  const forwarded =
    headers
      .get('x-forwarded-for')
      ?.split(',')
      .map((hop) => hop.trim()) ?? []
  const hops = [...forwarded, headers.get('x-nodeyard-peer') ?? '']
  const address = hops.findLast((hop) => !isTrustedProxy(hop)) ?? hops.at(-1) ?? ''
  return {
    address: ipaddr.isValid(address) ? ipaddr.process(address).toString() : 'unknown',
    browser: headers.get('user-agent') ?? '',
  }
}
