// `npm test` runs every stage, and `npm test -- lint unit` those that it names.
import { ensureInstalled } from '../checkout.mjs'
import { provideNeeds } from './provide.mjs'
import { STAGES } from './stages.mjs'

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STAGES)
if (names.some((name) => !Object.hasOwn(STAGES, name))) {
  console.error(`The stages are: ${Object.keys(STAGES).join(', ')}.`)
  process.exit(2)
}

ensureInstalled()
const missing = provideNeeds()

const results = names
  .map((name) => STAGES[name])
  .filter(({ needs }) => !missing.some(({ name }) => name === needs))
  .map(({ title, run }) => {
    console.log(`\n== ${title}`)
    const began = performance.now()
    return { title, ...run(), seconds: Math.round((performance.now() - began) / 1000) }
  })

// Said again here, as the end of a long log is often all that is read.
for (const failure of results.flatMap(({ failures }) => failures)) console.log(`\nFAILED ${failure}`)
console.log()
for (const { title, failed, seconds } of results) console.log(`${failed ? 'FAILED' : 'ok    '} ${title} (${seconds} s)`)
for (const { message } of missing) console.log(`Skipped: ${message}`)

const total = (outcome) => results.reduce((sum, result) => sum + result[outcome], 0)
const skipped = total('skipped')
const forbiddenSkips = process.env.CI === 'true' ? skipped + missing.length : 0
if (forbiddenSkips > 0) console.log('With CI=true, whatever is skipped counts as failed.')
const failed = total('failed') + forbiddenSkips
console.log(`${total('passed')} passed, ${failed} failed${skipped && !forbiddenSkips ? `, ${skipped} skipped` : ''}`)
process.exitCode = failed > 0 ? 1 : 0
