import { danger, warning } from '@/lib/core/consequences'
import { type Consequence, type DriverPlan, refusedPlan } from '@/lib/core/driver'
import type { Part } from '@/lib/core/observation'
import { errorAt } from '@/lib/core/problem'
import type { PlannedStep } from '@/lib/core/step'
import { listWords } from '@/lib/core/words'
import type { Api } from '../api/client'
import { findPiece, inRemovalOrder, type Piece } from '../parts'
import type { UnbindInput } from '../steps/remove-network'
import { type Departing, keptPieces } from './dependants'

type Teardown = Pick<DriverPlan, 'steps' | 'consequences'>

export async function planNetworkRemoval(api: Api, parts: Part[], departing: Departing): Promise<Teardown> {
  const pieces = inRemovalOrder(parts)
  const kept = await keptPieces(api, pieces, departing)
  const going: Piece[] = []
  const steps: PlannedStep[] = []
  for (const piece of pieces.filter(({ cloudId }) => !kept.has(cloudId))) {
    const boundTo = piece.type === 'eip' ? (await findPiece(api, piece))?.InstanceId : undefined
    if (boundTo && !pieces.some(({ cloudId }) => cloudId === boundTo)) {
      kept.set(piece.cloudId, `it is bound to ${boundTo}`)
      continue
    }
    if (boundTo)
      steps.push({
        type: 'unassociate-eip',
        title: `Unbind ${piece.label}`,
        input: { eip: piece, gateway: boundTo } satisfies UnbindInput,
      })
    steps.push({
      type: 'remove-piece',
      title: `${piece.type === 'eip' ? 'Release' : 'Delete'} ${piece.label}`,
      input: piece,
    })
    going.push(piece)
  }

  const consequences = pieces
    .filter(({ cloudId }) => kept.has(cloudId))
    .map(({ label, cloudId }): Consequence => warning(`Keeps ${label} as a leftover: ${kept.get(cloudId)}.`))
  if (going.length > 0) {
    const text = `Deletes what Nodeyard made for the cluster: ${listWords(
      going.map(({ label }) => label),
      'and',
      20,
    )}.`
    consequences.unshift(danger(text))
  }
  if (going.some(({ type }) => type === 'snat-entry') && !going.some(({ type }) => type === 'vpc')) {
    consequences.push(warning('Whatever else reaches the internet through these SNAT entries loses that way out.'))
  }
  return { steps, consequences }
}

export async function planCleanUp(api: Api, parts: Part[]): Promise<DriverPlan> {
  const { steps, consequences } = await planNetworkRemoval(api, parts, { ids: new Set() })
  const untouchable = parts.filter(({ type }) => type === 'instance' || type === 'disk').map(({ label }) => label)
  if (untouchable.length > 0) {
    const text = `Keeps ${listWords(untouchable, 'and', 4)}: Nodeyard ends no subscription and erases no volume. Use the ECS console.`
    consequences.push(warning(text))
  }
  if (steps.length > 0) return { problems: [], steps, consequences, nodesAfter: 0 }
  return refusedPlan(errorAt('', ['Nothing can be removed yet.', ...consequences.map(({ text }) => text)].join(' ')))
}
