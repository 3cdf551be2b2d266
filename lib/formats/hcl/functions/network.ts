import ipaddr from 'ipaddr.js'
import { asInteger, asString, fail, type Value } from '../value'
import type { FunctionTable } from './table'

interface Network {
  start: bigint
  prefix: number
  bits: number
}

const sizeOf = (bits: number): bigint => 1n << BigInt(bits)

function networkOf(cidr: Value | undefined): Network {
  if (!ipaddr.isValidCIDR(asString(cidr))) fail('This is not a CIDR range.')
  const [address, prefix] = ipaddr.parseCIDR(asString(cidr))
  const bytes = Buffer.from(address.toByteArray())
  const [whole, bits] = [BigInt(`0x${bytes.toString('hex')}`), bytes.length * 8]
  return { start: whole - (whole % sizeOf(bits - prefix)), prefix, bits }
}

function addressOf(number: bigint, bits: number): string {
  return ipaddr.fromByteArray([...Buffer.from(number.toString(16).padStart(bits / 4, '0'), 'hex')]).toString()
}

/** The subnet that is `extra` bits longer, at the offset that `place` picks from its size. */
function subnet({ start, prefix, bits }: Network, extra: number, place: (size: bigint) => bigint): string {
  if (extra < 0 || prefix + extra > bits) fail('The range has no room for that many bits.')
  const offset = place(sizeOf(bits - prefix - extra))
  if (offset < 0n || offset >= sizeOf(bits - prefix)) fail('The range has no room for that subnet.')
  return `${addressOf(start + offset, bits)}/${prefix + extra}`
}

export const networkFunctions: FunctionTable = {
  cidrhost: ([cidr, number]) => {
    const { start, prefix, bits } = networkOf(cidr)
    const [size, host] = [sizeOf(bits - prefix), BigInt(asInteger(number))]
    if (host >= size || host < -size) fail('The range has no such host.')
    return addressOf(start + ((host + size) % size), bits)
  },
  cidrnetmask: ([cidr]) => {
    const { prefix, bits } = networkOf(cidr)
    return bits === 32 ? addressOf(sizeOf(bits) - sizeOf(bits - prefix), bits) : fail('Only IPv4 has netmasks.')
  },
  cidrsubnet: ([cidr, extra, number]) =>
    subnet(networkOf(cidr), asInteger(extra), (size) => size * BigInt(asInteger(number))),
  cidrsubnets: ([cidr, ...extras]) => {
    const network = networkOf(cidr)
    let used = 0n
    const next = (size: bigint): bigint => {
      const offset = ((used + size - 1n) / size) * size
      used = offset + size
      return offset
    }
    return extras.map((extra) => subnet(network, asInteger(extra), next))
  },
}
