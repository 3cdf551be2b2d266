import { CloudError } from './cloud-error'
import type { Remark } from './consequences'
import type { Change } from './diff'
import type { Spec } from './json'
import type { Patch } from './normalise'
import type { ObservedNode, ObservedResource, Part, ResourceRef } from './observation'
import type { PlanEffects } from './plan-effects'
import type { Problem } from './problem'
import type { PlannedStep } from './step'

/** One kind of resource in one account. Everything here only reads. */
export interface KindDriver<S = Spec> {
  /** One resource with its nodes, by `cloudId` or else by scope and name. `null` only when it is certainly absent. */
  read(ref: ResourceRef): Promise<ObservedResource | null>
  /** Works out where the resource that a patch speaks of lives, from the kind's `scopePaths`. */
  locate(request: LocateRequest): Promise<Location>
  /** Rewrites a valid spec in the spellings that `read` uses, so that an alias is not a change. */
  resolve?(request: ResolveRequest<S>): Promise<Resolution<S>>
  /** Unset for a kind that can only be watched. */
  plan?: Planners<S>
}

/** Each checks the rules that need the account, turns the request into steps, and reports their effects. */
export interface Planners<S = Spec> {
  create(request: CreateRequest<S>): Promise<DriverPlan>
  update(request: UpdateRequest<S>): Promise<DriverPlan>
  delete(request: DeleteRequest<S>): Promise<DriverPlan>
  /** For a version that its control plane has yet to reach: what would refuse the upgrade to `after` even then. */
  foreseeUpgrade?(request: UpgradeRequest<S>): Promise<Problem[]>
  /** One for each of the kind's own verbs, by its id. */
  verbs?: Record<string, (request: VerbRequest<S>) => Promise<DriverPlan>>
  /** Removes the leftovers in `parts`. Unset for a kind that leaves none. */
  cleanUp?(request: PlanRequest): Promise<DriverPlan>
}

/** Checks a driver against its kind's spec type, then forgets that type, as a connection holds all kinds alike. */
export function defineKindDriver<S>(driver: KindDriver<S>): KindDriver {
  return driver as unknown as KindDriver
}

export function driverOf(connection: { kinds: Record<string, KindDriver> }, kind: string): KindDriver {
  const driver = connection.kinds[kind]
  if (!driver) throw new CloudError('invalid', `This account has no resources of the kind ${kind}.`)
  return driver
}

export interface LocateRequest {
  name: string
  /** Normalised, but neither validated nor given defaults. */
  patch: Patch
  /** What the inventory holds of the account's clusters. A driver may trust a match here, and save a call. */
  clusters: Pick<ObservedResource, 'cloudId' | 'cloudName' | 'scope' | 'spec'>[]
}

export type Location =
  | {
      scope: string
      clusterId: string | null
      /** Where the cloud's name is not the resource's own. */
      cloudName?: string
      /** The patch, with its scope fields spelled as `read` spells them. */
      patch: Patch
    }
  | { problems: Problem[] }

export interface ResolveRequest<S = Spec> {
  ref: ResourceRef
  spec: S
  /** The present spec. `null` when creating. */
  before: S | null
  /** What an edit asked for. It tells a value that was given again from one that was only kept. */
  patch?: Patch
}

export interface Resolution<S = Spec> {
  spec: S
  /** For the review: "Zone 100004 is ap-guangzhou-4." */
  notes?: string[]
  problems?: Problem[]
}

export interface PlanRequest {
  ref: ResourceRef
  /** The name that the user knows it by. */
  name: string
  /** The parts that the resource owns, or that an earlier resource of this name left behind. */
  parts: Part[]
}

export interface CreateRequest<S = Spec> extends PlanRequest {
  after: S
  /** The resource that this one will replace. Carry over its present size, and settings that we do not model. */
  predecessor?: ObservedResource<S>
}

export interface DeleteRequest<S = Spec> extends PlanRequest {
  /** Just read. */
  observed: ObservedResource<S>
  /** What was observed, plus the write-only values last applied. */
  before: S
}

export interface UpdateRequest<S = Spec> extends DeleteRequest<S> {
  after: S
  changes: Change[]
  pickNodes: PickNodes
}

export type UpgradeRequest<S = Spec> = Pick<UpdateRequest<S>, 'ref' | 'observed' | 'after' | 'changes'>

export interface VerbRequest<S = Spec> extends DeleteRequest<S> {
  /** Those that were chosen, from `observed`. None for a verb on the resource itself. */
  nodes: ObservedNode[]
}

export interface Surplus {
  /** The pool's present nodes or, where each zone has a size of its own, those of one zone. */
  among: ObservedNode[]
  count: number
  /** Whether the provider would drain the nodes, were it simply given the smaller size. */
  providerDrains: boolean
}

/**
 * For a shrink, on a cloud that can remove chosen nodes. It answers the nodes to remove, or nothing where the choice is
 * better left to the provider.
 */
export type PickNodes = (surplus: Surplus) => Promise<ObservedNode[] | undefined>

export interface DriverPlan {
  /** A blocking one refuses the plan, and the rest is then ignored. */
  problems: Problem[]
  steps: PlannedStep[]
  effects: PlanEffects
  /** What else the review should say. It never repeats `effects`, whose sentences are written for all providers alike. */
  remarks: Remark[]
  /** Where `nodesAfter` counts more than the resource's own nodes, as for a cluster that resizes its first pool. */
  nodesBefore?: number
  /** The total number of nodes once it is done. */
  nodesAfter: number
  /** The total that an autoscaler may then raise it to. An account's ceiling on nodes counts this. */
  nodesAtMost?: number
}

export function refusedPlan(...problems: Problem[]): DriverPlan {
  return { problems, steps: [], effects: {}, remarks: [], nodesAfter: 0 }
}
