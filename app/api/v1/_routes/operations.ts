import * as z from 'zod'
import { deadlineFor } from '@/lib/services/changes/wait'
import { parseInput } from '@/lib/services/input'
import { cancelOperation } from '@/lib/services/operations/cancel'
import { getOperation } from '@/lib/services/operations/get'
import { listOperations } from '@/lib/services/operations/list'
import { retryOperation } from '@/lib/services/operations/retry'
import { operationQuery, operationSummary, operationView } from '@/lib/services/operations/views'
import { waitForOperation } from '@/lib/services/operations/wait'
import { pageOf } from '@/lib/services/view-parts'
import { route } from '../_rest/route'

export const waitQuery = z.object({
  wait: z.coerce
    .number<string>()
    .min(0)
    .max(25)
    .optional()
    .describe('Hold the answer for up to this many seconds, until the operation ends'),
})

export const operationRoutes = [
  route({
    method: 'GET',
    path: '/operations',
    summary: 'List operations, newest first',
    query: operationQuery,
    answers: pageOf(operationSummary),
    handle: ({ caller, query }) => listOperations(caller, query),
  }),
  route({
    method: 'GET',
    path: '/operations/{id}',
    summary: 'Get an operation with its steps',
    query: waitQuery,
    answers: operationView,
    handle({ caller, id, query, request }) {
      const { wait } = parseInput(waitQuery, query)
      return wait ? waitForOperation(caller, id, deadlineFor(request.signal, wait * 1000)) : getOperation(caller, id)
    },
  }),
  route({
    method: 'POST',
    path: '/operations/{id}/retry',
    summary: 'Go on from the step that stopped',
    answers: operationView,
    handle: ({ caller, id }) => retryOperation(caller, id),
  }),
  route({
    method: 'POST',
    path: '/operations/{id}/cancel',
    summary: 'Stop before the next step',
    answers: operationView,
    handle: ({ caller, id }) => cancelOperation(caller, id),
  }),
]
