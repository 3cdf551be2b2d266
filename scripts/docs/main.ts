import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { referencePages } from './reference'

const FOLDER = path.resolve(import.meta.dirname, '../../docs/reference')

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values
const pages = referencePages()
const fileOf = (name: string): string => path.join(FOLDER, name)

mkdirSync(FOLDER, { recursive: true })
const present = Object.fromEntries(readdirSync(FOLDER).map((name) => [name, readFileSync(fileOf(name), 'utf8')]))
const outdated = Object.keys({ ...present, ...pages }).filter((name) => present[name] !== pages[name])

if (check && outdated.length > 0) {
  console.error(`Out of date in docs/reference: ${outdated.join(', ')}. Run "npm run docs".`)
  process.exit(1)
}
for (const name of outdated) {
  const page = pages[name]
  if (page) writeFileSync(fileOf(name), page)
  else rmSync(fileOf(name))
}
