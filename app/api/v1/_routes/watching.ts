import { acceptDrift } from '@/lib/services/drift/accept'
import { planRevert } from '@/lib/services/drift/revert'
import { driftChoice } from '@/lib/services/drift/views'
import { getMetrics } from '@/lib/services/metrics/get'
import { exportNodes } from '@/lib/services/nodes/export'
import { nodeQuery } from '@/lib/services/nodes/views'
import { planView } from '@/lib/services/plans/views'
import { resourceDetail } from '@/lib/services/resources/views'
import { createWebhook } from '@/lib/services/webhooks/create'
import { listWebhooks } from '@/lib/services/webhooks/list'
import { removeWebhook } from '@/lib/services/webhooks/remove'
import { testWebhook } from '@/lib/services/webhooks/try'
import { newWebhookView, webhookInput, webhookView } from '@/lib/services/webhooks/views'
import { download, route, shortList } from '../_rest/route'

export const watchingRoutes = [
  route({
    method: 'GET',
    path: '/nodes.csv',
    summary: 'Download nodes',
    query: nodeQuery.omit({ limit: true, cursor: true }),
    answers: 'text/csv',
    handle: async ({ caller, query }) => download(await exportNodes(caller, query), 'nodes.csv', 'text/csv'),
  }),
  route({
    method: 'POST',
    path: '/resources/{id}/accept-drift',
    summary: 'Take what was changed outside as what is wanted',
    body: driftChoice,
    answers: resourceDetail,
    handle: ({ caller, id, body }) => acceptDrift(caller, id, body),
  }),
  route({
    method: 'POST',
    path: '/resources/{id}/plans/revert',
    summary: 'Plan the way back to what was last applied',
    body: driftChoice,
    answers: planView,
    handle: ({ caller, id, body }) => planRevert(caller, id, body),
  }),
  route({
    method: 'GET',
    path: '/metrics',
    summary: 'Gauges for Prometheus',
    answers: 'text/plain',
    handle: async ({ caller }) =>
      new Response(await getMetrics(caller), {
        headers: { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' },
      }),
  }),
  shortList('/webhooks', 'List the webhooks that alerts go to', webhookView, listWebhooks),
  route({
    method: 'POST',
    path: '/webhooks',
    summary: 'Add a webhook',
    body: webhookInput,
    answers: newWebhookView,
    handle: ({ caller, body }) => createWebhook(caller, body),
  }),
  route({
    method: 'DELETE',
    path: '/webhooks/{id}',
    summary: 'Remove a webhook',
    handle: ({ caller, id }) => removeWebhook(caller, id),
  }),
  route({
    method: 'POST',
    path: '/webhooks/{id}/test',
    summary: 'Send a test alert',
    handle: ({ caller, id }) => testWebhook(caller, id),
  }),
]
