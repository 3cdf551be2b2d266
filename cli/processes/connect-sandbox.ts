// A process of its own, so that the launcher never holds the cloud SDKs in memory.
import { parseArgs } from 'node:util'
import { closeDatabase } from '@/db/client'
import { connectSandboxAccounts } from '@/lib/services/accounts/connect-sandbox'
import { runAsChild } from './child'
import { stageDrift } from './stage-drift'

const TIMEOUT_MS = 60_000

const { values, positionals } = parseArgs({ options: { new: { type: 'boolean' } }, allowPositionals: true })
/** With names after the address, only those accounts are connected. */
const [url = '', ...names] = positionals

async function fetchPublished(): Promise<Parameters<typeof connectSandboxAccounts>[0]> {
  try {
    const response = await fetch(`${url}/_sandbox/accounts`, { signal: AbortSignal.timeout(TIMEOUT_MS) })
    const published = await response.json()
    return published.filter(({ name }: { name: string }) => names.length === 0 || names.includes(name))
  } catch {
    throw new Error(`No sandbox answers at ${url}. Start one with "nodeyard sandbox", or use --sandbox.`)
  }
}

runAsChild(async () => {
  await connectSandboxAccounts(await fetchPublished())
  if (values.new) await stageDrift(url)
  return { stop: closeDatabase }
})
