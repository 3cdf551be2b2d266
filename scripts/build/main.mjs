// Makes dist/, which runs with no node_modules: web/ is Next.js's standalone server, and server/ all the rest.
import { rmSync, writeFileSync } from 'node:fs'
import { BUILD_STAMP, hashSources, ROOT } from '../checkout.mjs'
import { buildServer } from './server.mjs'
import { buildWeb } from './web.mjs'

process.chdir(ROOT)
const sources = hashSources()
rmSync(BUILD_STAMP, { force: true })
await buildServer()
// For work on the CLI, the launcher or the worker. The build then counts as out of date.
if (!process.argv.includes('--no-web')) {
  buildWeb()
  writeFileSync(BUILD_STAMP, sources)
}
