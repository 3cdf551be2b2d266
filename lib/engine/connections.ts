import { database } from '@/db/client'
import { explainOutage } from '@/db/failure'
import type { Account } from '@/db/schema'
import { hostOf, permittedAddresses } from '@/lib/core/address-guard'
import { CloudError, DATABASE_OUTAGE } from '@/lib/core/cloud-error'
import type { Connection } from '@/lib/core/driver'
import { type Spec, valueAt } from '@/lib/core/json'
import { mapSecrets, secretsIn } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'
import { resolveHost } from '@/lib/outbound/resolve-host'
import { loadDriver } from '@/lib/providers/drivers'
import { providerOf } from '@/lib/providers/specs'
import { openSecrets } from '@/lib/store/secrets'
import { accountBudgets } from './budget'
import { claimJoined } from './kubernetes/joined'
import { scrubbing } from './scrubbing'
import { noteCall, permitCall } from './write-permit'

export interface OpenAccount {
  connection: Connection
  /** Its credentials, to scrub from whatever the cloud says. */
  secrets: string[]
}

interface Cached {
  opening: Promise<OpenAccount>
  idle: NodeJS.Timeout
}

/** Long enough for any call in flight, so a connection whose settings have changed simply falls idle. */
const IDLE_MS = 10 * 60_000

// On globalThis, so that pages and routes of the web build share one connection and one budget.
const shared = globalThis as { nodeyardConnections?: Map<string, Cached> }
shared.nodeyardConnections ??= new Map()
const cache = shared.nodeyardConnections

async function refuseForbiddenHosts(provider: string, settings: Spec): Promise<void> {
  for (const path of providerOf(provider).addressPaths) {
    const address = valueAt(settings, path)
    const host = typeof address === 'string' && /[.:]/.test(address) ? hostOf(address) : undefined
    // A name that does not resolve is for the driver to report.
    if (host) await permittedAddresses(host, (name) => resolveHost(name).catch(() => []))
  }
}

/** For settings that are not stored yet. The caller closes it. */
export async function connectWith(provider: string, settings: Spec, accountId?: string): Promise<OpenAccount> {
  const [driver] = await Promise.all([loadDriver(provider), refuseForbiddenHosts(provider, settings)])
  const spend = accountBudgets(accountId ?? provider)
  const secrets = secretsIn(shapeOf(providerOf(provider).account), settings)
  const connection = driver.connect(settings, {
    shownElsewhere: accountId === undefined ? undefined : (uuids) => claimJoined(accountId, uuids),
    beforeSharedRead: noteCall,
    async beforeCall(call) {
      try {
        await spend(driver.budgetOf(call))
        await permitCall(call)
      } catch (error) {
        // The call has not been sent, so it can simply be made again.
        const outage = explainOutage(error)
        throw outage ? new CloudError('unreachable', outage, { code: DATABASE_OUTAGE }) : error
      }
    },
  })
  return { connection: scrubbing(connection, secrets), secrets }
}

export async function openSettings(account: Account): Promise<Spec> {
  const shape = shapeOf(providerOf(account.provider).account)
  const opened = await openSecrets(database(), secretsIn(shape, account.settings))
  return mapSecrets(shape, account.settings, (reference) => opened.get(reference))
}

export function openAccount(account: Account): Promise<OpenAccount> {
  const key = `${account.id} ${account.settingsVersion}`
  const cached = cache.get(key)
  if (cached) {
    cached.idle.refresh()
    return cached.opening
  }
  const opening = openSettings(account).then((settings) => connectWith(account.provider, settings, account.id))
  cache.set(key, { opening, idle: setTimeout(() => drop(key), IDLE_MS).unref() })
  opening.catch(() => drop(key))
  return opening
}

export async function connectionFor(account: Account): Promise<Connection> {
  return (await openAccount(account)).connection
}

async function drop(key: string): Promise<void> {
  const cached = cache.get(key)
  cache.delete(key)
  clearTimeout(cached?.idle)
  await cached?.opening.then(({ connection }) => connection.close()).catch(() => {})
}

/** Those of one account, or all. */
export async function closeConnections(accountId = ''): Promise<void> {
  await Promise.all([...cache.keys()].filter((key) => key.startsWith(accountId)).map(drop))
}
