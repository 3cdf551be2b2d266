import { accountView } from '@/lib/services/accounts/views'
import { approvePlan, rejectPlan } from '@/lib/services/approvals/decide'
import { listApprovals } from '@/lib/services/approvals/list'
import { requestApproval } from '@/lib/services/approvals/request'
import { decisionInput } from '@/lib/services/approvals/views'
import { exportAudit } from '@/lib/services/audit/export'
import { listAudit } from '@/lib/services/audit/list'
import { auditFilter, auditQuery, auditView } from '@/lib/services/audit/views'
import { setProtection } from '@/lib/services/guard-rails/protect'
import { setGuardRails } from '@/lib/services/guard-rails/set'
import { guardRailsChange, protectionInput } from '@/lib/services/guard-rails/views'
import { planView } from '@/lib/services/plans/views'
import { resourceDetail } from '@/lib/services/resources/views'
import { pageOf } from '@/lib/services/view-parts'
import { download, route, shortList } from '../_rest/route'

export const oversightRoutes = [
  route({
    method: 'PATCH',
    path: '/accounts/{id}/guard-rails',
    summary: "Set an account's guard rails",
    body: guardRailsChange,
    answers: accountView,
    handle: ({ caller, id, body }) => setGuardRails(caller, id, body),
  }),
  route({
    method: 'PUT',
    path: '/resources/{id}/protection',
    summary: 'Protect a resource against deletion, or lift that',
    body: protectionInput,
    answers: resourceDetail,
    handle: ({ caller, id, body }) => setProtection(caller, id, body),
  }),
  shortList('/approvals', 'List the plans that wait for approval, or to be applied after it', planView, listApprovals),
  route({
    method: 'POST',
    path: '/plans/{id}/request-approval',
    summary: 'Ask a second person to look at a plan',
    answers: planView,
    handle: ({ caller, id }) => requestApproval(caller, id),
  }),
  route({
    method: 'POST',
    path: '/plans/{id}/approve',
    summary: "Approve someone else's plan",
    body: decisionInput,
    answers: planView,
    handle: ({ caller, id, body }) => approvePlan(caller, id, body),
  }),
  route({
    method: 'POST',
    path: '/plans/{id}/reject',
    summary: 'Reject a plan, or withdraw your own',
    body: decisionInput,
    answers: planView,
    handle: ({ caller, id, body }) => rejectPlan(caller, id, body),
  }),
  route({
    method: 'GET',
    path: '/audit',
    summary: 'List audit entries, newest first',
    query: auditQuery,
    answers: pageOf(auditView),
    handle: ({ caller, query }) => listAudit(caller, query),
  }),
  route({
    method: 'GET',
    path: '/audit.csv',
    summary: 'Download audit entries',
    query: auditFilter,
    answers: 'text/csv',
    handle: async ({ caller, query }) => download(await exportAudit(caller, query), 'audit.csv', 'text/csv'),
  }),
]
