import { stripVTControlCharacters } from 'node:util'
import { those } from '@/lib/core/consequences'
import { describeTotals } from '@/lib/core/plan-cost'
import { countWaves, describePace } from '@/lib/core/rollout/words'
import { count, listWords } from '@/lib/core/words'
import type { FileProblem } from '@/lib/formats/draft'
import type { PlanView } from '@/lib/services/plans/views'
import type { RolloutItemView, RolloutView } from '@/lib/services/rollouts/views'
import { formatProblems } from '../files'
import { paint, plain } from './output'
import { describePlan, SIGNS } from './review'

export const hasWork = ({ items }: RolloutView): boolean => items.some(({ state }) => state === 'waiting')

function describeEffects({ totals, items }: RolloutView): string {
  if (totals.resources === 0) return 'Nothing would change.'
  const { nodesAdded, nodesRolled, nodesDestroyed, nodesDetached, disksDestroyed } = totals
  const effects = those(
    nodesAdded + totals.unsized > 0 && `${totals.unsized > 0 ? 'at least ' : ''}${count(nodesAdded, 'node')} added`,
    `${count(nodesRolled, 'node')} rolled`,
    `${count(nodesDestroyed, 'node')} destroyed`,
    nodesDetached > 0 && `${count(nodesDetached, 'node')} detached`,
    disksDestroyed > 0 && `${count(disksDestroyed, 'disk')} destroyed`,
  )
  return `${count(totals.resources, 'resource')} in ${count(countWaves(items), 'wave')}: ${listWords(effects)}.`
}

function describeWaves({ items }: RolloutView): string[] {
  const waves = [...new Set(items.flatMap(({ wave }) => wave ?? []))].sort((a, b) => a - b)
  const namesIn = (wave: number): string[] => items.flatMap((item) => (item.wave === wave ? item.name : []))
  return waves.length > 1 ? waves.map((wave) => `Wave ${wave}: ${listWords(namesIn(wave))}`) : []
}

function describeDropped({ dropped }: RolloutView): string[] {
  return dropped.map(
    ({ id, name, account }) =>
      `The files no longer hold ${name} (${account}). It stays as it is until "nodeyard delete ${id}" or "nodeyard release ${id}".`,
  )
}

function describeItem({ name, account, state, reason, action }: RolloutItemView, plan: PlanView | undefined): string {
  if (state === 'skipped') return paint('yellow', plain(`! Skipped: ${name} (${account}). ${reason}`))
  if (plan) return describePlan({ ...plan, refusal: null })
  if (state === 'unchanged') return plain(`= No changes to ${name} (${account})`)
  return paint('bold', plain(`~ ${action === 'adopt' ? 'Adopt' : 'Stop managing'} ${name} (${account})`))
}

/** `plans` are in the order of the items that have one. */
function describeItems({ items }: RolloutView, plans: PlanView[]): string[] {
  const queue = plans.values()
  return items.map((item) => describeItem(item, item.planId ? queue.next().value : undefined))
}

const notesOf = (rollout: RolloutView): string[] => [
  ...describeTotals(rollout.cost).map((total) => `Monthly cost: ${total}.`),
  ...(hasWork(rollout) ? describePace(rollout.waves) : []),
  ...describeDropped(rollout),
  ...those(rollout.refusal && `Cannot be applied: ${rollout.refusal}`),
]

/** Each item, and then what they come to together. */
export function describeRollout(rollout: RolloutView, plans: PlanView[]): string {
  const summary = [describeEffects(rollout), ...describeWaves(rollout), ...notesOf(rollout)].map(plain).join('\n')
  return [...describeItems(rollout, plans), summary].join('\n\n')
}

/** Names and reasons stay text: no markup, link or mention. */
const asText = (text: string): string => plain(text).replace(/[\\`*_[\]<>|~&#@]/g, (sign) => `&#${sign.charCodeAt(0)};`)

function codeBlock(text: string): string {
  const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length))
  const fence = '`'.repeat(longest + 1)
  return `${fence}diff\n${stripVTControlCharacters(text)}\n${fence}`
}

function rowOf({ name, account, action, wave, summary, nodes, destroys, state, reason }: RolloutItemView): string {
  const verb = action in SIGNS ? `${SIGNS[action as keyof typeof SIGNS]} ${action}` : action
  const size = nodes && (nodes.before === nodes.after ? nodes.after : `${nodes.before} → ${nodes.after}`)
  const what = state === 'skipped' ? `skipped: ${reason}` : those(verb, summary).join(': ')
  return `| ${[name, account, what, size ?? '', destroys.nodes, wave ?? ''].map((cell) => asText(String(cell))).join(' | ')} |`
}

/** A summary for a pull request. */
export function markdownOf(rollout: RolloutView | null, plans: PlanView[], problems: FileProblem[]): string {
  const listed = (lines: string[]): string => lines.map((line) => `- ${asText(line)}`).join('\n')
  const heading = '### Nodeyard plan'
  if (!rollout) return [heading, '**The files cannot be planned.**', listed(formatProblems(problems))].join('\n\n')
  const changing = rollout.items.filter(({ state }) => state !== 'unchanged')
  const header = ['| Resource | Account | Change | Nodes | Destroyed | Wave |', '|---|---|---|---|---|---|']
  const details = plans
    .filter(({ action }) => action !== 'none')
    .map(describePlan)
    .join('\n\n')
  const needs = rollout.prompts.map(({ id, text }) => `Needs the confirmation ${id}. ${text}`)
  return those(
    heading,
    `**${describeEffects(rollout)}**`,
    changing.length > 0 && [...header, ...changing.map(rowOf)].join('\n'),
    listed([...needs, ...notesOf(rollout), ...formatProblems(problems)]),
    details && `<details><summary>Each change in full</summary>\n\n${codeBlock(details)}\n\n</details>`,
    hasWork(rollout) && `To apply exactly this within a day: \`nodeyard apply ${rollout.id}\``,
  ).join('\n\n')
}
