import { hash, randomBytes, type ScryptOptions, scrypt, timingSafeEqual } from 'node:crypto'
import { promisify } from 'node:util'

/** One of OWASP's equivalent settings for scrypt, the one that needs 32 MiB. */
const COST = { N: 2 ** 15, r: 8, p: 3 }
const KEY_BYTES = 32

function derive(password: string, salt: Buffer, cost: ScryptOptions): Promise<Buffer> {
  const run = promisify<string, Buffer, number, ScryptOptions, Buffer>(scrypt)
  return run(password.normalize('NFKC'), salt, KEY_BYTES, { ...cost, maxmem: 2 ** 28 })
}

function encode(salt: Buffer, key: Buffer): string {
  return ['scrypt', COST.N, COST.r, COST.p, salt.toString('base64'), key.toString('base64')].join('$')
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16)
  return encode(salt, await derive(password, salt, COST))
}

/** Without a stored hash it takes as long and answers false, so that timing does not tell who exists. */
export async function isRightPassword(password: string, stored: string | null | undefined): Promise<boolean> {
  const [, N, r, p, salt = '', key = ''] = (stored ?? encode(randomBytes(16), randomBytes(KEY_BYTES))).split('$')
  const derived = await derive(password, Buffer.from(salt, 'base64'), { N: Number(N), r: Number(r), p: Number(p) })
  return timingSafeEqual(derived, Buffer.from(key, 'base64'))
}

export function newToken(): string {
  return randomBytes(32).toString('base64url')
}

/** A token is too long to guess, so a quick hash keeps it as well as a slow one. */
export function hashToken(token: string): string {
  return hash('sha256', token, 'hex')
}
