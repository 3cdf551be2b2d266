import { expect, it, onTestFinished } from 'vitest'
import { startDatabase } from '@/test/database'
import { has } from '@/test/needs'
import { createPool } from './client'
import { migrateDatabase } from './migrate'
import { setupAdvice } from './setup-advice'

it.each([
  [{ code: 'SELF_SIGNED_CERT_IN_CHAIN' }, 'sslrootcert'],
  [{ code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' }, 'sslrootcert'],
  [{ code: 'ERR_TLS_CERT_ALTNAME_INVALID' }, 'sslmode=verify-ca'],
  [
    { code: '28000', message: 'no pg_hba.conf entry for host "10.0.0.4", user "a", database "b", no encryption' },
    'sslmode=verify-full',
  ],
])('answers %o with %s', (error, advice) => {
  expect(setupAdvice(Object.assign(new Error(), error))).toContain(advice)
})

it.skipIf(!has('postgres'))('names what a role lacks, and the migration works once that is done', async () => {
  const server = await startDatabase('postgres', { migrated: false })
  const admin = createPool(server.url, 1)
  onTestFinished(() => admin.end().then(server.stop))
  const migrate = () => migrateDatabase(server.url.replace('postgres@', 'app@')).then(() => 'migrated', setupAdvice)

  await admin.query('create role app login')
  expect(await migrate()).toContain('must own the database')

  // As a managed server does whose allow-list lacks the extension.
  await admin.query(`
    alter database postgres owner to app;
    create function refuse() returns event_trigger language plpgsql as $$ begin raise 'not allow-listed'; end $$;
    create event trigger allow_list on ddl_command_start when tag in ('CREATE EXTENSION') execute function refuse()`)
  expect(await migrate()).toContain('azure.extensions')

  await admin.query('drop event trigger allow_list')
  expect(await migrate()).toBe('migrated')
})
