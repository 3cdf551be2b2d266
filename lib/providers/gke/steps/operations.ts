import { CloudError } from '@/lib/core/cloud-error'
import type { StepProgress } from '@/lib/core/step'
import { batchReads, CROWD } from '@/lib/outbound/share'
import type { Google, Operation } from '../api/client'
import { lacksCapacity } from '../api/errors'

/** `projects/P/locations/L`, from the path of a cluster or a pool. */
const parentOf = (target: string): string => target.split('/').slice(0, 4).join('/')

async function listOperations(google: Google, parent: string): Promise<Operation[]> {
  const reply = await google.read('ListOperations', (client, options) => client.listOperations({ parent }, options))
  return reply.operations ?? []
}

const readOperations = batchReads(async (google: Google, parent, ids) =>
  ids.length >= CROWD ? listOperations(google, parent) : [],
)

/** One listing serves the polls of many operations in a location. */
export function getOperation(google: Google, target: string, id: string): Promise<Operation> {
  const name = `${parentOf(target)}/operations/${id}`
  const readAlone = (): Promise<Operation> =>
    google.read('GetOperation', (client, options) => client.getOperation({ name }, options))
  return readOperations(
    google,
    parentOf(target),
    [id],
    (listed) => listed.find((each) => each.name === id) ?? readAlone(),
  )
}

/** The operations on one cluster or pool, newest first. */
export async function operationsOn(google: Google, target: string): Promise<Operation[]> {
  const parent = parentOf(target)
  // A link names the project by its number, and a zonal cluster's location as a zone.
  const tail = target.slice(parent.length)
  const own = (await listOperations(google, parent)).filter(({ targetLink }) => targetLink?.endsWith(tail))
  return own.sort((a, b) => startOf(b) - startOf(a))
}

export const startOf = (operation: Operation): number => Date.parse(operation.startTime ?? '')

export function failure(message: string, requestId?: string): CloudError {
  return new CloudError(lacksCapacity(message) ? 'no-capacity' : 'failed', message, { requestId })
}

/** DONE is not success. Older operations report their error in `statusMessage` alone. */
export function errorOf(operation: Operation): CloudError | undefined {
  const message =
    operation.error?.message || operation.statusMessage || (operation.error?.code && 'The operation failed.')
  return operation.status === 'DONE' && message ? failure(message, operation.name ?? undefined) : undefined
}

export function progressOf({ progress }: Operation): StepProgress | undefined {
  const metric = (pattern: RegExp): number =>
    Number(progress?.metrics?.find(({ name }) => pattern.test(name ?? ''))?.intValue ?? 0)
  const total = metric(/^nodes.total$/i)
  return total > 0 ? { done: metric(/^nodes.done$/i), total, unit: 'nodes' } : undefined
}
