import { eq, inArray } from 'drizzle-orm'
import * as z from 'zod'
import type { Transaction } from '@/db/client'
import { groupRoles, links, sessions, type User, users } from '@/db/schema'
import { writeAudit } from '@/lib/store/audit'
import { changeTeam } from '@/lib/store/changes'
import { rolesOf } from '@/lib/store/roles'
import { parseInput } from '../input'
import { type Client, openSession } from '../sessions/open'
import { email } from '../sessions/views'
import type { SsoSettings } from './settings'

const claimsSchema = z.looseObject({
  sub: z.string().min(1).max(255),
  email: email.optional().catch(undefined),
  // Some providers send the word.
  email_verified: z
    .unknown()
    .optional()
    .transform((value) => value === true || value === 'true'),
})
const groupsSchema = z
  .array(z.string())
  .or(z.string().transform((group) => [group]))
  .catch([])

interface Identity {
  key: string
  /** Only an address that the provider has verified. */
  email: string | undefined
  /** What to call someone new. It can equal a person's address only when verified. */
  label: string
  groups: string[]
}

function identityOf(settings: SsoSettings, given: unknown): Identity {
  const claims = parseInput(claimsSchema, given)
  const verified = claims.email_verified ? claims.email : undefined
  const label = verified ?? `${claims.email ?? claims.sub} (unverified)`
  return {
    key: `${settings.issuer} ${claims.sub}`,
    email: verified,
    label,
    groups: groupsSchema.parse(claims[settings.groupsClaim]),
  }
}

async function personFor(tx: Transaction, identity: Identity): Promise<User | undefined> {
  const [known] = await tx.select().from(users).where(eq(users.identity, identity.key))
  if (known) return known
  const [namesake] = await tx.select().from(users).where(eq(users.email, identity.label))
  if (namesake) {
    // An address can pass to someone else at the provider, so a person is only ever linked once.
    const isOfThisIssuer = namesake.identity?.startsWith(`${identity.key.split(' ')[0]} `)
    return identity.email && !isOfThisIssuer ? namesake : undefined
  }
  if ((await tx.$count(groupRoles, inArray(groupRoles.groupName, identity.groups))) === 0) return undefined
  const [made] = await tx.insert(users).values({ email: identity.label, invited: false }).returning()
  if (made)
    await writeAudit(tx, made, {
      action: 'person.join',
      target: { id: made.id, name: made.email },
      after: { groups: identity.groups },
    })
  return made
}

async function admit(tx: Transaction, identity: Identity): Promise<User | undefined> {
  const user = await personFor(tx, identity)
  if (!user || user.disabledAt) return undefined
  await tx.update(users).set({ identity: identity.key, groups: identity.groups }).where(eq(users.id, user.id))
  if (user.passwordHash === null) await tx.delete(links).where(eq(links.userId, user.id))
  const { isAdmin, grants } = await rolesOf(tx, user.id)
  if (user.invited || isAdmin || Object.keys(grants).length > 0) return user
  await tx.delete(sessions).where(eq(sessions.userId, user.id))
  return undefined
}

/** Takes the claims of an ID token that has been verified. Answers a session's id, or `null` for someone who gets nothing. */
export function signInWithSso(settings: SsoSettings, claims: unknown, client: Client): Promise<string | null> {
  const identity = identityOf(settings, claims)
  return changeTeam(async (tx) => {
    const user = await admit(tx, identity)
    if (user) return openSession(tx, user, client, 'sso')
    const detail = { method: 'sso', address: client.address, groups: identity.groups }
    await writeAudit(tx, { id: null, email: identity.label }, { action: 'session.sign-in', outcome: 'refused', detail })
    return null
  })
}
