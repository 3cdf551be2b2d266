import { eq } from 'drizzle-orm'
import { resources } from '@/db/schema'
import { info, type Remark, those, warning } from '@/lib/core/consequences'
import { type Join, joinOf, type PlannedMachine } from '@/lib/core/join/join'
import { arrangeJoined, type JoinedCluster, labelSteps } from '@/lib/core/join/steps'
import type { Spec } from '@/lib/core/json'
import type { ObservedNode } from '@/lib/core/observation'
import { OWN_STEPS, type PlanAction } from '@/lib/core/operation'
import { isRemoved } from '@/lib/core/plan-effects'
import { errorAt } from '@/lib/core/problem'
import type { PlannedStep } from '@/lib/core/step'
import { listWords } from '@/lib/core/words'
import { accessOf, findCluster } from '@/lib/engine/kubernetes/access'
import { TOKEN_MINUTES } from '@/lib/engine/kubernetes/join-steps'
import { type JoinableCluster, joinableClusters } from '@/lib/engine/kubernetes/joined'
import { missingRights } from '@/lib/kubernetes/access-review'
import { namesOwnMachine } from '@/lib/kubernetes/address'
import { caHashOf } from '@/lib/kubernetes/bootstrap'
import type { Caller } from '@/lib/services/caller'
import { invalid, refusedByRail, type ServiceError } from '@/lib/services/errors'
import { fullNameOf } from '@/lib/services/kubernetes/joinable'
import { joinRefusal } from '@/lib/store/join-rails'
import type { PlanDraft } from './plan-draft'
import type { Subject } from './subject'
import type { ClusterSurvey, ReachedCluster } from './workloads'

const TOKEN_RIGHTS = ['create', 'delete'].map((verb) => ({ verb, resource: 'secrets', namespace: 'kube-system' }))
const REMOVAL_RIGHTS = [{ verb: 'delete', resource: 'nodes' }]
const GRANTING = 'The page on libvirt in the manual has a role that grants this.'

const refusal = (field: keyof Join, message: string): ServiceError => invalid([errorAt(`join.${field}`, message)])

/** The pool's cluster, where that is connected and answers, or else why it cannot be asked. */
type Link = (ReachedCluster & { stored: JoinableCluster }) | { obstacle: string; stored?: JoinableCluster }

async function linkOf({ clusterId }: Subject, survey: ClusterSurvey): Promise<Link> {
  const [stored] = clusterId === null ? [] : await joinableClusters(eq(resources.id, clusterId))
  const reached = stored && (await survey.reach())
  return reached ? { ...reached, stored } : { obstacle: 'The cluster is not connected to Nodeyard.' }
}

/** `join.cluster` may name the pool's cluster anew, as after a rename, but no other. */
function checkCluster(before: Join | undefined, { cluster, method }: Join, { stored }: Link): void {
  if (!before && stored?.version?.includes('+k3s') && method !== 'k3s')
    throw refusal('method', `${stored.name} runs k3s, so choose k3s.`)
  if (!before || cluster === undefined || cluster === before.cluster) return
  if (!stored) throw refusal('cluster', 'No connected cluster has any of these machines as a Node.')
  if (![stored.name, fullNameOf(stored)].includes(cluster))
    throw refusal('cluster', `These are nodes of ${stored.name}, and cannot move. Create a pool for the other cluster.`)
}

/** What the spec leaves out is taken from the cluster's kubeconfig. A ticket without a token gets the operation's own. */
async function ticketFor(join: Join, link: Link): Promise<NonNullable<PlannedStep['ticket']>> {
  const { method, token } = join
  if (token === undefined) {
    if ('obstacle' in link)
      throw refusal('token', `Nodeyard cannot make a bootstrap token, so give one. ${link.obstacle}`)
    const missing = await missingRights(link.api, TOKEN_RIGHTS)
    const reason = `The credentials of ${link.stored.name} may not ${listWords(missing)} in kube-system.`
    if (missing.length > 0)
      throw refusal('token', `Nodeyard cannot make a bootstrap token, so give one. ${reason} ${GRANTING}`)
  }
  const cluster = await findCluster(link.stored?.id ?? null)
  const access = cluster && (await accessOf(cluster))
  const server = join.server ?? access?.server
  if (server === undefined) throw refusal('server', 'Required, as the cluster is not connected to Nodeyard.')
  if (namesOwnMachine(server))
    throw refusal('server', `A new machine would look for ${server} on itself. Give the address that it can reach.`)
  if (method === 'k3s' && token !== undefined) return { server, token }
  const caHash = join.ca_cert_hash?.replace('sha256:', '') ?? (access?.caData && caHashOf(method, access.caData))
  if (!caHash)
    throw refusal(method === 'k3s' ? 'token' : 'ca_cert_hash', 'Required, as Nodeyard does not have the cluster’s CA.')
  return { server, caHash, token }
}

/** A kubelet would take over another machine's Node of its name, or be turned away. */
function checkNames(built: PlannedMachine[], link: Link): void {
  if ('obstacle' in link) return
  for (const { name, cloudId } of built) {
    const node = link.nodes.get(name.toLowerCase())
    if (!node || (cloudId !== undefined && node === link.find({ cloudId, name }))) continue
    const advice = `Choose another name or prefix or, if its machine is gone, run kubectl delete node ${node.name}.`
    throw invalid([errorAt('', `${link.stored.name} already has a Node named ${node.name}. ${advice}`)])
  }
}

function describeJoin(built: PlannedMachine[], join: Join, server: string, link: Link): Remark[] {
  const names = built.map(({ name }) => name)
  const cluster = link.stored ? fullNameOf(link.stored) : 'the cluster'
  return those(
    info(`Joins ${listWords(names, 'and', 5)} to ${cluster} at ${server}, with ${join.method}.`),
    info(
      join.token === undefined
        ? `Nodeyard makes a bootstrap token there. It is valid until the nodes are Ready, and for at most ${TOKEN_MINUTES} minutes.`
        : 'It uses the token that was given, which must still be valid.',
    ),
    'obstacle' in link && warning(`Nodeyard cannot tell whether the join succeeds. ${link.obstacle}`),
  )
}

/** Why the Nodes of the machines that go would stay behind, if they would. */
async function removalObstacle(link: Link): Promise<string | undefined> {
  if ('obstacle' in link) return link.obstacle
  if ((await missingRights(link.api, REMOVAL_RIGHTS)).length > 0)
    return `The credentials of ${link.stored.name} may not delete nodes. ${GRANTING}`
}

function nodesOf(machines: ObservedNode[], { find }: ReachedCluster): JoinedCluster['nodes'] {
  const entries = machines.map((machine) => {
    const node = find(machine)
    return [machine.cloudId, node && { name: node.name, cordoned: node.report.cordoned, bootId: node.bootId }]
  })
  return Object.fromEntries(entries)
}

type JoinedWork = Pick<PlanDraft, 'steps' | 'effects' | 'consequences'>

interface Pool {
  before: Spec | null
  after: Spec | null
  machines: ObservedNode[]
  survey: ClusterSurvey
}

/** Adds Kubernetes' part to the work on machines that Nodeyard itself joins to a cluster. */
export async function withJoin<Work extends JoinedWork>(subject: Subject, pool: Pool, work: Work): Promise<Work> {
  const [before, after] = [joinOf(subject.kind, pool.before), joinOf(subject.kind, pool.after)]
  const join = after ?? before
  if (!join) return work
  const link = await linkOf(subject, pool.survey)
  checkCluster(before, join, link)

  const isBuild = ({ machineWork }: PlannedStep): boolean => machineWork?.does === 'build'
  const built = work.steps.filter(isBuild).flatMap(({ machineWork }) => machineWork?.machines ?? [])
  checkNames(built, link)
  const ticket = built.length > 0 ? await ticketFor(join, link) : undefined
  const steps = work.steps.map((step) => (isBuild(step) ? { ...step, ticket } : step))

  const { effects = {} } = work
  const losses = (effects.nodes ?? []).filter(isRemoved)
  const staying = losses.length > 0 ? await removalObstacle(link) : undefined
  if (staying && 'api' in link && losses.some(({ fate }) => fate === 'rebuilt'))
    throw invalid([errorAt('', `A rebuilt machine can join only once its old Node is gone. ${staying}`)])
  const remarks = those(
    ...(ticket ? describeJoin(built, join, ticket.server, link) : []),
    staying !== undefined &&
      warning(`Kubernetes keeps the Node objects: remove them with kubectl delete node. ${staying}`),
  )

  // Without `join.cluster`, the driver builds the machines anew to change these.
  const labelling = before && after?.cluster ? labelSteps(link.stored?.id ?? '', before, after) : []
  if ('obstacle' in link) {
    if (labelling.length > 0) throw refusal('labels', `Labels and taints are set on the Nodes. ${link.obstacle}`)
    return { ...work, steps, consequences: [...work.consequences, ...remarks] }
  }
  const arranged = arrangeJoined(steps, effects, {
    clusterId: link.clusterId,
    nodes: nodesOf(pool.machines, link),
    tokenFor: join.token === undefined ? join.method : undefined,
    mayRemoveNodes: staying === undefined,
  })
  const removes = arranged.some(({ type }) => type === OWN_STEPS.removeNode)
  const removal = removes && info('Each Node object is deleted once its machine has stopped, one machine at a time.')
  return {
    ...work,
    steps: [...labelling, ...arranged],
    consequences: [...work.consequences, ...remarks, ...those(removal)],
  }
}

const LEAVE_MACHINES_ALONE: PlanAction[] = ['none', 'orphan', 'clean-up']

/** Names the account of a joined pool's cluster, whose guard rails then apply too. Throws unless the caller may act there. */
export async function withJoinedAccount(caller: Caller, subject: Subject, draft: PlanDraft): Promise<PlanDraft> {
  const acts = subject.kind.joins && !LEAVE_MACHINES_ALONE.includes(draft.action)
  const cluster = acts ? await findCluster(subject.clusterId) : undefined
  if (!cluster) return draft
  const message = joinRefusal(caller, cluster.account, draft.role)
  if (message) throw refusedByRail({ code: 'role', message }, subject.account.id)
  return { ...draft, effects: { ...draft.effects, joinedAccountId: cluster.account.id } }
}
