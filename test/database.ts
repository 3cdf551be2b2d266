import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import path from 'node:path'
import { readMigrationFiles } from 'drizzle-orm/migrator'
import { MIGRATIONS_FOLDER, migrateDatabase } from '@/db/migrate'
import { findPostgres } from '../scripts/needs.mjs'
import { has } from './needs'
import { initPostgres, startPostgres } from './postgres'
import { copyFolder, makeScratchFolder, ROOT, removeFolder } from './scratch'

export type DatabaseKind = 'embedded' | 'postgres'

/** For `describe.each`: both, or the embedded one alone where PostgreSQL is not installed. */
export const DATABASE_KINDS: DatabaseKind[] = has('postgres') ? ['embedded', 'postgres'] : ['embedded']

const serve = {
  embedded: async (folder: string) => (await import('@/db/embedded/server')).startEmbeddedDatabase(folder),
  postgres: startPostgres,
}

function templatePath(kind: DatabaseKind, migrated: boolean) {
  const { devDependencies } = JSON.parse(readFileSync(path.join(ROOT, 'package.json'), 'utf8'))
  const inputs = [
    kind === 'postgres' ? findPostgres() : devDependencies['@electric-sql/pglite'],
    migrated && [devDependencies['graphile-worker'], readMigrationFiles({ migrationsFolder: MIGRATIONS_FOLDER })],
  ]
  const hash = createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 12)
  return path.join(ROOT, '.cache', 'databases', `${kind}-${hash}`)
}

async function makeTemplate(kind: DatabaseKind, migrated: boolean, template: string) {
  const folder = makeScratchFolder()
  if (migrated) await copyDatabase(kind, folder, { migrated: false })
  else if (kind === 'postgres') await initPostgres(folder)
  const server = await serve[kind](folder)
  try {
    if (migrated) await migrateDatabase(server.url)
  } finally {
    await server.stop()
  }
  mkdirSync(path.dirname(template), { recursive: true })
  const draft = mkdtempSync(`${template}-`)
  copyFolder(path.join(folder, 'database'), draft)
  // Another test file may have finished the same template first.
  await rename(draft, template).catch(() => removeFolder(draft))
  removeFolder(folder)
}

/** Puts a database's files in `folder/database`, from a template that is made once for each set of migrations. */
export async function copyDatabase(kind: DatabaseKind, folder: string, { migrated = true } = {}) {
  const template = templatePath(kind, migrated)
  if (!existsSync(template)) await makeTemplate(kind, migrated, template)
  mkdirSync(folder, { recursive: true })
  copyFolder(template, path.join(folder, 'database'))
}

/** A fresh database on a server of its own. The embedded one runs in this process, and always with `fsync`. */
export async function startDatabase(kind: DatabaseKind, { migrated = true, fsync = false } = {}) {
  const folder = makeScratchFolder()
  await copyDatabase(kind, folder, { migrated })
  let server = await serve[kind](folder, { fsync })
  return {
    url: server.url,
    /** Cuts every connection, and comes back at the same address. */
    async restart(meanwhile?: () => Promise<unknown>) {
      await server.stop()
      await meanwhile?.()
      server = await serve[kind](folder, { fsync })
    },
    async stop() {
      await server.stop()
      removeFolder(folder)
    },
  }
}

export type TestDatabase = Awaited<ReturnType<typeof startDatabase>>
