import { medianTime, timed } from '../kit/measure'
import { type Bench, type Product, startProduct } from '../kit/product'
import { compare } from '../kit/report'

const BATCH = 50_000
const SMALL = 100_000
const LARGE = 1_000_000

/** An entry a minute from 2024 on, by 40 people. The second one is the only failure. */
async function fill({ sql }: Product, from: number, to: number) {
  for (let start = from; start < to; start += BATCH) {
    await sql(`insert into audit (at, actor, action, outcome, account_name, target_id, target_name)
      select timestamptz '2024-01-01Z' + n * interval '1 minute', 'person-' || n % 40 || '@example.com',
        (array['plan.apply', 'operation.end', 'session.open'])[n % 3 + 1], case n when 1 then 'failed' else 'done' end,
        'account-' || n % 8, 'id-' || n % 5000, 'pool-' || n % 5000
      from generate_series(${start}, ${start + BATCH - 1}) n`)
  }
  await sql('vacuum analyze audit')
}

const QUERIES = {
  'newest entries': '',
  'by action': 'action=plan',
  'by account': 'account=account-3',
  'by target': 'target=id-77',
  'an old day': 'from=2024-01-10&to=2024-01-10',
  'a rare outcome': 'outcome=failed',
  'a text that no entry has': 'q=nobody',
  'two letters that no entry has': 'q=zq',
  'a person, with one entry in 40': 'q=person-17@',
  'a text that every entry has': 'q=pool',
  'an action that no entry has': 'action=webhook',
  'an account that no entry has': 'account=nowhere',
}

export async function run(bench: Bench) {
  const product = await startProduct(bench)
  async function measure() {
    const times: Record<string, number> = {}
    for (const [name, query] of Object.entries(QUERIES))
      times[name] = await medianTime(bench.rounds, () => product.drain(`/api/v1/audit?${query}`))
    times['that day as CSV'] = await timed(() => product.drain(`/api/v1/audit.csv?${QUERIES['an old day']}`))
    return times
  }
  await fill(product, 0, SMALL)
  const small = await measure()
  await fill(product, SMALL, LARGE)
  const large = await measure()
  console.log('  1,000,000 entries against 100,000')
  for (const name of Object.keys(large)) compare(name, large[name], small[name])
}
