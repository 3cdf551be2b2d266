import ipaddr from 'ipaddr.js'

/** An IPv4 range, with both ends as numbers. */
export interface Cidr {
  first: number
  last: number
  prefix: number
}

export const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'] as const

export function addressCount(prefix: number): number {
  return 2 ** (32 - prefix)
}

/** `undefined` unless the text is four decimal parts and a prefix. Host bits are dropped: see `cidrFault`. */
export function parseCidr(text: string): Cidr | undefined {
  if (!ipaddr.IPv4.isValidCIDRFourPartDecimal(text)) return undefined
  const [address, prefix] = ipaddr.IPv4.parseCIDR(text)
  const value = address.octets.reduce((sum, octet) => sum * 256 + octet, 0)
  return rangeAt(value - (value % addressCount(prefix)), prefix)
}

function rangeAt(first: number, prefix: number): Cidr {
  return { first, last: first + addressCount(prefix) - 1, prefix }
}

export function formatAddress(value: number): string {
  return [24, 16, 8, 0].map((shift) => (value >>> shift) & 255).join('.')
}

export function formatCidr({ first, prefix }: Cidr): string {
  return `${formatAddress(first)}/${prefix}`
}

/** Why the text is not a range with a prefix in these bounds, if it is not. */
export function cidrFault(text: string, shortest = 0, longest = 32): string | undefined {
  const range = parseCidr(text)
  if (!range) return 'Must be an IPv4 range, such as 10.0.0.0/16.'
  if (formatCidr(range) !== text) return `${text} is not the start of its range. Did you mean ${formatCidr(range)}?`
  if (range.prefix < shortest || range.prefix > longest) return `The prefix must be from /${shortest} to /${longest}.`
}

/** False when either is not a range. */
export function overlaps(a: string, b: string): boolean {
  const [x, y] = [parseCidr(a), parseCidr(b)]
  return x !== undefined && y !== undefined && x.first <= y.last && y.first <= x.last
}

/** False when either is not a range. */
export function contains(outer: string, inner: string): boolean {
  const [x, y] = [parseCidr(outer), parseCidr(inner)]
  return x !== undefined && y !== undefined && x.first <= y.first && y.last <= x.last
}

/** The lowest range of this size inside one of `spaces` that overlaps nothing taken. */
export function freeRange(
  prefix: number,
  taken: readonly string[],
  spaces: readonly string[] = PRIVATE_RANGES,
): string | undefined {
  const size = addressCount(prefix)
  const blockers = taken.flatMap((text) => parseCidr(text) ?? []).sort((a, b) => a.first - b.first)
  for (const space of spaces.flatMap((text) => parseCidr(text) ?? [])) {
    let first = Math.ceil(space.first / size) * size
    for (const blocker of blockers) {
      if (blocker.first < first + size && first <= blocker.last) first = Math.ceil((blocker.last + 1) / size) * size
    }
    if (first + size - 1 <= space.last) return formatCidr(rangeAt(first, prefix))
  }
}

/** Up to `wanted` free ranges of this size, lowest first. */
export function freeRanges(wanted: number, prefix: number, taken: readonly string[], space: string): string[] {
  const found: string[] = []
  while (found.length < wanted) {
    const next = freeRange(prefix, [...taken, ...found], [space])
    if (!next) break
    found.push(next)
  }
  return found
}

/** The smallest range that holds all of these, and is at least as large as `longest` says. */
export function enclosingRange(texts: readonly string[], longest = 32): string | undefined {
  const ranges = texts.flatMap((text) => parseCidr(text) ?? [])
  if (ranges.length === 0) return undefined
  const first = Math.min(...ranges.map((range) => range.first))
  const last = Math.max(...ranges.map((range) => range.last))
  const prefix = Math.min(longest, Math.clz32(first ^ last))
  return formatCidr(rangeAt(first - (first % addressCount(prefix)), prefix))
}

export function isPrivate(text: string): boolean {
  return PRIVATE_RANGES.some((space) => contains(space, text))
}

/** How many nodes can each take a block of this mask from the pod range. */
export function nodeCapacity(pods: string, nodeMask: number): number {
  const range = parseCidr(pods)
  return range && nodeMask >= range.prefix ? 2 ** (nodeMask - range.prefix) : 0
}
