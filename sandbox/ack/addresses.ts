import { addressAt, prefixOf } from '../kit/ranges'

/** Alibaba keeps the first address of a vSwitch, and the last three. */
export const usableAddresses = (cidr: string): number => 2 ** (32 - prefixOf(cidr)) - 4

export function* freeAddresses(cidr: string, used: ReadonlySet<string>): Generator<string, undefined> {
  for (let offset = 1; offset <= usableAddresses(cidr); offset += 1) {
    const address = addressAt(cidr, offset)
    if (!used.has(address)) yield address
  }
}
