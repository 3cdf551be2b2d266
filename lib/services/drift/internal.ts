import type { Resource } from '@/db/schema'
import type { Change } from '@/lib/core/diff'
import { type JsonObject, stableJson } from '@/lib/core/json'
import { ServiceError } from '../errors'

/** The drift that the caller saw. It is refused once that is no longer how things stand. */
export function chosenDrift(row: Resource, fields: JsonObject | undefined): Change[] {
  const chosen = row.drift.filter(
    ({ path, after }) => !fields || (path in fields && stableJson(fields[path]) === stableJson(after)),
  )
  if (fields && chosen.length < Object.keys(fields).length)
    throw new ServiceError('stale', `${row.name} has changed again. Look at it once more.`)
  if (chosen.length === 0) throw new ServiceError('conflict', `${row.name} has not drifted.`)
  return chosen
}
