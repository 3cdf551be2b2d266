import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { parseArgs } from 'node:util'
import { build } from 'esbuild'
import { ROOT } from '../checkout.mjs'

const FOLDER = path.join(ROOT, 'docs/reference')
const BUNDLE = path.join(ROOT, '.cache/docs/reference.mjs')

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values

// Node 20 cannot load TypeScript, in which the schemas are written.
const entryPoints = [path.join(import.meta.dirname, 'reference.ts')]
await build({ entryPoints, outfile: BUNDLE, bundle: true, platform: 'node', format: 'esm' })
const pages = (await import(pathToFileURL(BUNDLE))).referencePages()

mkdirSync(FOLDER, { recursive: true })
const present = Object.fromEntries(
  readdirSync(FOLDER).map((name) => [name, readFileSync(path.join(FOLDER, name), 'utf8')]),
)
const outdated = Object.keys({ ...present, ...pages }).filter((name) => present[name] !== pages[name])

if (check && outdated.length > 0) {
  console.error(`Out of date in docs/reference: ${outdated.join(', ')}. Run "npm run docs".`)
  process.exit(1)
}
for (const name of outdated) {
  if (pages[name]) writeFileSync(path.join(FOLDER, name), pages[name])
  else rmSync(path.join(FOLDER, name))
}
