import { and, count, desc, eq, inArray, isNotNull, isNull, or, sql } from 'drizzle-orm'
import { database } from '@/db/client'
import { operations, parts, plans, resources } from '@/db/schema'
import { sumCounts, totalOf } from '@/lib/core/health'
import { type AccountScope, accountScope } from '../accounts/internal'
import { accountViewer } from '../accounts/view'
import type { AccountView } from '../accounts/views'
import type { Caller } from '../caller'
import { pendingConcerns } from '../capacity/pending'
import { operationColumns, summariseOperation } from '../operations/view'
import type { OperationSummary } from '../operations/views'
import { allFamilies, type Family, perFamily } from '../resources/all'
import type { ResourceView } from '../resources/views'
import { scheduleConcerns } from '../schedules/concerns'
import { versionConcerns } from '../versions/concerns'
import { accountConcerns, leftoverConcern, operationConcern, resourceConcerns } from './concerns'
import { rolloutConcerns } from './rollouts'
import { sicknessesOf } from './sicknesses'
import { withOwnNodes } from './unpooled'
import type { ConcernView, OverviewView } from './views'

const MAX_CONCERNS = 50
const MAX_POOLS = 60
const SEVERITIES: ConcernView['severity'][] = ['critical', 'warning', 'notice']

/** Those that wait for a person, and last week's failures that nothing has followed. */
async function troubledOperations(caller: Caller, scope: AccountScope): Promise<OperationSummary[]> {
  const isLastWord = sql`not exists (
    select from operations later where later.resource_id = ${operations.resourceId} and later.position > ${operations.position})`
  const failedLately = and(
    eq(operations.state, 'failed'),
    sql`${operations.finishedAt} > now() - interval '7 days'`,
    isLastWord,
  )
  const rows = await database()
    .select(operationColumns)
    .from(operations)
    .innerJoin(plans, eq(plans.id, operations.planId))
    .innerJoin(resources, eq(resources.id, operations.resourceId))
    .where(and(inArray(operations.accountId, scope.ids), or(eq(operations.state, 'blocked'), failedLately)))
    .orderBy(desc(operations.position))
    .limit(MAX_CONCERNS)
  return rows.map((row) => summariseOperation(caller, scope.of(row), row))
}

function worstFirst(a: ResourceView, b: ResourceView): number {
  const unwell = ({ nodes }: ResourceView): number => Math.max(nodes.wanted, nodes.total) - nodes.healthy
  return b.nodes.unhealthy - a.nodes.unhealthy || unwell(b) - unwell(a) || a.name.localeCompare(b.name)
}

const summaryOf = perFamily(({ views }) => {
  const own = withOwnNodes(views).sort(worstFirst)
  return {
    outermost: views.filter(({ cluster }) => cluster === null),
    pools: own.filter(({ category, phase, nodes }) => (category !== 'cluster' || nodes.total > 0) && phase !== 'gone'),
    ailing: own.filter((resource) => resourceConcerns(resource).length > 0),
    // Support ends without a write, so these are all that it ever will for.
    ageing: own.filter((resource) => versionConcerns(resource, Number.POSITIVE_INFINITY).length > 0),
  }
})

/** Each family's pools come sorted, so only the families with the worst first ones can have any of the worst. */
function worstPools(byFamily: ResourceView[][]): ResourceView[] {
  return byFamily
    .flatMap((pools) => (pools[0] ? { worst: pools[0], pools } : []))
    .sort((a, b) => worstFirst(a.worst, b.worst))
    .slice(0, MAX_POOLS)
    .flatMap(({ pools }) => pools)
    .sort(worstFirst)
    .slice(0, MAX_POOLS)
}

function missingSince({ id, status }: AccountView, families: Family[]): string | undefined {
  const stale =
    status === 'partial' ? families.flatMap(({ views }) => views).filter(({ accountId }) => accountId === id) : []
  return stale.flatMap(({ staleSince }) => staleSince ?? []).sort()[0]
}

/** Counts no node's row: each resource carries its own counts. */
export async function getOverview(caller: Caller): Promise<OverviewView> {
  const scope = await accountScope(caller)
  const [families, viewAccount, troubled, leftovers, unfinishedOperations, pending, ofRollouts, ofSchedules] =
    await Promise.all([
      allFamilies(caller, scope),
      accountViewer(caller, scope.all),
      troubledOperations(caller, scope),
      database()
        .select({ accountId: parts.accountId, total: count() })
        .from(parts)
        .where(and(inArray(parts.accountId, scope.ids), isNotNull(parts.leftAt)))
        .groupBy(parts.accountId),
      database().$count(operations, and(inArray(operations.accountId, scope.ids), isNull(operations.finishedAt))),
      pendingConcerns(scope.ids),
      rolloutConcerns(scope),
      scheduleConcerns(scope.ids),
    ])
  const summaries = families.map(summaryOf)
  const ailing = summaries.flatMap(({ ailing }) => ailing).sort(worstFirst)
  const sicknesses = await sicknessesOf(ailing.filter(({ nodes }) => nodes.unhealthy > 0).slice(0, MAX_CONCERNS))
  const accounts = scope.all.map(viewAccount)
  const concerns = [
    ...accounts.flatMap((account) => accountConcerns(account, missingSince(account, families))),
    ...ofRollouts,
    ...troubled.map(operationConcern),
    ...pending,
    ...ofSchedules,
    ...ailing.flatMap((resource) => resourceConcerns(resource, sicknesses.get(resource.id))),
    ...summaries.flatMap(({ ageing }) => ageing).flatMap((resource) => versionConcerns(resource)),
    ...leftovers.map((row) => leftoverConcern(viewAccount(scope.of(row)), row.total)),
  ].sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))

  const outermost = summaries.flatMap(({ outermost }) => outermost)
  const counts = sumCounts(outermost.map(({ nodes }) => nodes))
  return {
    concerns: concerns.slice(0, MAX_CONCERNS),
    concernCount: concerns.length,
    nodes: { wanted: outermost.reduce((sum, { nodes }) => sum + nodes.wanted, 0), total: totalOf(counts), ...counts },
    pools: worstPools(summaries.map(({ pools }) => pools)),
    poolCount: summaries.reduce((sum, { pools }) => sum + pools.length, 0),
    accounts,
    unfinishedOperations,
  }
}
