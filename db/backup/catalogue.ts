import type { ClientBase } from 'pg'

export interface TableShape {
  name: string
  /** Each stored column's type, by name. Generated columns are left out. */
  columns: Record<string, string>
}

/** Read from the database itself, so that a backup needs no list of tables, and can be made before an upgrade. */
export async function listTables(client: ClientBase): Promise<TableShape[]> {
  const { rows } = await client.query<TableShape>(`
    select relname as name, json_object_agg(attname, format_type(atttypid, atttypmod) order by attnum) as columns
    from pg_class join pg_attribute on attrelid = pg_class.oid
    where relnamespace = 'public'::regnamespace and relkind = 'r'
      and attnum > 0 and not attisdropped and attgenerated = ''
      and not exists (select from pg_depend where objid = pg_class.oid and deptype = 'e')
    group by relname order by relname`)
  return rows
}

/** The last value of each sequence that has been used. */
export async function readSequences(client: ClientBase): Promise<Record<string, string>> {
  const { rows } = await client.query(
    `select sequencename, last_value::text from pg_sequences where schemaname = 'public' and last_value is not null`,
  )
  return Object.fromEntries(rows.map((row) => [row.sequencename, row.last_value]))
}

/** The statements that drop each foreign key, and that add it again. */
export async function listForeignKeys(client: ClientBase): Promise<{ drop: string; add: string }[]> {
  const { rows } = await client.query(`
    select format('alter table %s drop constraint %I', conrelid::regclass, conname) as drop,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as add
    from pg_constraint where contype = 'f' and connamespace = 'public'::regnamespace`)
  return rows
}

/** The same for each index that no constraint stands on, but for those of some tables. */
export async function listIndexes(client: ClientBase, butOf: string[]): Promise<{ drop: string; add: string }[]> {
  const { rows } = await client.query(
    `select format('drop index %s', indexrelid::regclass) as drop, pg_get_indexdef(indexrelid) as add
     from pg_index join pg_class on pg_class.oid = indrelid
     where relnamespace = 'public'::regnamespace and relname <> all($1)
       and not exists (select from pg_constraint where conindid = indexrelid)
       and not exists (select from pg_depend where objid = indrelid and deptype = 'e')`,
    [butOf],
  )
  return rows
}
