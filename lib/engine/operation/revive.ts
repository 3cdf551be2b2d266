import type pg from 'pg'

/**
 * Gives a job to each operation whose turn it is and that has none. The queue drops a running job, should its worker
 * die, once a newer one with its key has come, and that newer one may already have found nothing to do.
 */
export async function reviveOperations(pool: pg.Pool): Promise<void> {
  await pool.query(`
    select graphile_worker.add_job('advance', json_build_object('id', id), job_key := 'advance:' || id)
    from (
      select distinct on (lock_key) id from operations where finished_at is null and state <> 'blocked'
      order by lock_key, state = 'running' desc, position) as first_in_line
    where not exists (select from graphile_worker.jobs where key = 'advance:' || first_in_line.id)`)
}
