import path from 'node:path'
import { shortPathTo } from './short-path'

export interface EmbeddedAddress {
  /** For `pg`, wherever a `DATABASE_URL` would go. */
  url: string
  socketPath: string
  release(): void
}

export const clusterFolder = (dataDir: string): string => path.resolve(dataDir, 'database')

/** Where the data folder's database is served, whether or not it is running. */
export function embeddedAddress(dataDir: string): EmbeddedAddress {
  const folder = shortPathTo(path.resolve(dataDir, 'run'))
  return {
    url: `postgres://postgres@localhost:5432/postgres?sslmode=disable&host=${encodeURIComponent(folder.path)}`,
    socketPath: path.join(folder.path, '.s.PGSQL.5432'),
    release: folder.release,
  }
}
