import ipaddr from 'ipaddr.js'

export const prefixOf = (cidr: string): number => Number(cidr.split('/')[1])

export function isRange(cidr: string, shortest: number, longest: number): boolean {
  if (!ipaddr.IPv4.isValidCIDRFourPartDecimal(cidr)) return false
  const prefix = prefixOf(cidr)
  return prefix >= shortest && prefix <= longest && cidr === `${ipaddr.IPv4.networkAddressFromCIDR(cidr)}/${prefix}`
}

export function isInside(inner: string, outer: string): boolean {
  return prefixOf(inner) >= prefixOf(outer) && ipaddr.IPv4.parseCIDR(inner)[0].match(ipaddr.IPv4.parseCIDR(outer))
}

export const collide = (a: string, b: string): boolean => isInside(a, b) || isInside(b, a)

export const isPrivate = (cidr: string): boolean =>
  ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'].some((space) => isInside(cidr, space))

/** The address so many places after the start of a range. */
export function addressAt(cidr: string, offset: number): string {
  const first = ipaddr.IPv4.parse(cidr.split('/')[0] ?? '').octets.reduce((sum, octet) => sum * 256 + octet, 0)
  return [24, 16, 8, 0].map((shift) => ((first + offset) >>> shift) & 255).join('.')
}
