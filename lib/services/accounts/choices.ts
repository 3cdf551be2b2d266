import type { Choice } from '@/lib/core/kind'
import { connectionFor } from '@/lib/engine/connections'
import type { Caller } from '../caller'
import { parseInput } from '../input'
import { accountFor } from './internal'
import { type ChoiceQuery, choiceQuery } from './views'

/** A field's live options, straight from the cloud. */
export async function listChoices(caller: Caller, accountId: string, input: ChoiceQuery): Promise<Choice[]> {
  const account = await accountFor(caller, accountId, 'operator')
  const { catalog, given } = parseInput(choiceQuery, input)
  return (await connectionFor(account)).catalog(catalog, given)
}
