import { escapeIdentifier, Pool } from 'pg'

const INTERVAL_MS = 5000
const CHECKPOINT_BYTES = 32 * 2 ** 20

/** About the thresholds of PostgreSQL's own autovacuum. */
const TABLES_DUE = `
  select schemaname, relname from pg_stat_all_tables
  where schemaname !~ '^pg_(toast|temp)' and relname <> 'pg_statistic'
    and greatest(n_dead_tup, n_mod_since_analyze) > 200 + 0.1 * n_live_tup`
const LOG_SINCE_CHECKPOINT = 'select pg_current_wal_insert_lsn() - redo_lsn as bytes from pg_control_checkpoint()'

/** The embedded database has no autovacuum and no checkpointer: without this its tables and its log only grow. */
export async function tidyDatabase(pool: Pool): Promise<void> {
  await pool.query('select pg_stat_force_next_flush()')
  // A table at a time, so that others get their turn in between.
  for (const { schemaname, relname } of (await pool.query(TABLES_DUE)).rows) {
    await pool.query(`vacuum (analyze) ${escapeIdentifier(schemaname)}.${escapeIdentifier(relname)}`)
  }
  if (Number((await pool.query(LOG_SINCE_CHECKPOINT)).rows[0].bytes) > CHECKPOINT_BYTES) await pool.query('checkpoint')
}

/** Answers the function that stops it. */
export function startUpkeep(url: string, onError: (error: unknown) => void): () => Promise<void> {
  const pool = new Pool({ connectionString: url, max: 1 }).on('error', onError)
  let running: Promise<void> | undefined
  const timer = setInterval(() => {
    running ??= tidyDatabase(pool)
      .catch(onError)
      .finally(() => {
        running = undefined
      })
  }, INTERVAL_MS)
  return async () => {
    clearInterval(timer)
    await running
    await pool.end()
  }
}
