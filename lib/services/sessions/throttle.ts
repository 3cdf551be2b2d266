import { hash } from 'node:crypto'
import { eq, sql } from 'drizzle-orm'
import ipaddr from 'ipaddr.js'
import { database } from '@/db/client'
import { attempts } from '@/db/schema'
import { ServiceError } from '../errors'

export const THROTTLE_MINUTES = 15
const PER_ADDRESS = 30
const PER_EMAIL_AND_ADDRESS = 5
/** Past this many on one e-mail from everywhere, each address gets a single try. None gets none: that would lock its owner out. */
const PER_EMAIL = 20

/** An IPv6 user has a whole /64 to send from. */
function networkOf(address: string): string {
  const parsed = ipaddr.isValid(address) ? ipaddr.process(address) : undefined
  return parsed?.kind() === 'ipv6' ? parsed.toByteArray().slice(0, 8).join('.') : String(parsed)
}

async function bump(key: string): Promise<number> {
  const isOver = sql`${attempts.since} < now() - ${THROTTLE_MINUTES}::int * interval '1 minute'`
  const [row] = await database()
    .insert(attempts)
    .values({ key, count: 1 })
    .onConflictDoUpdate({
      target: attempts.key,
      set: {
        count: sql`case when ${isOver} then 1 else ${attempts.count} + 1 end`,
        since: sql`case when ${isOver} then now() else ${attempts.since} end`,
      },
    })
    .returning({ count: attempts.count })
  return row?.count ?? 1
}

/** Runs a password check within the limits. It is counted before it runs, so that guesses sent at once all count. */
export async function throttled(email: string, address: string, isRight: () => Promise<boolean>): Promise<boolean> {
  const [network, who] = [networkOf(address), hash('sha256', email, 'base64url')]
  const keys = { address: `address ${network}`, email: `email ${who}`, both: `both ${who} ${network}` }
  const tooMany = new ServiceError(
    'rate-limited',
    `Too many wrong passwords from your address. Try again in ${THROTTLE_MINUTES} minutes.`,
  )
  if ((await bump(keys.address)) > PER_ADDRESS) throw tooMany
  const fromHere = await bump(keys.both)
  if (fromHere > PER_EMAIL_AND_ADDRESS || ((await bump(keys.email)) > PER_EMAIL && fromHere > 1)) throw tooMany
  if (!(await isRight())) return false

  await database().delete(attempts).where(eq(attempts.key, keys.both))
  for (const key of [keys.address, keys.email])
    await database().update(attempts).set({ count: sql`count - 1` }).where(eq(attempts.key, key))
  return true
}
