import * as z from 'zod'
import { STATUSES } from '@/lib/core/observation'
import { API_ACTIONS } from '@/lib/core/operation'
import { TAINT_EFFECTS } from '@/lib/core/pool'
import { REFUSAL_CODES } from '@/lib/core/refusal'
import { ITEM_STATES, MAX_ITEMS, ROLLOUT_STATES } from '@/lib/core/rollout/rollout'
import { isTimeZone, WEEKDAYS } from '@/lib/core/rollout/window'
import { rolloutCostView } from '../costs/views'
import { noteText, planView, resourceFile } from '../plans/views'
import { moment, named, pageQuery, searchText } from '../view-parts'

const word = z.string().trim().min(1).max(400)
const yesOrNo = z.union([z.boolean(), z.enum(['true', 'false'])]).optional()

export const poolSelection = z
  .strictObject({
    ids: z.array(z.uuid()).min(1).max(MAX_ITEMS).optional(),
    account: word.optional().describe('A name'),
    cluster: word.optional().describe('An id or a name'),
    label: word.optional().describe('A Kubernetes label of its nodes, as key=value, or a key alone'),
    q: searchText.describe('Part of its name'),
    provider: word.optional(),
    status: z.enum(STATUSES).optional(),
    managed: yesOrNo,
    drifted: yesOrNo,
  })
  .refine(({ ids, ...filters }) => !ids || Object.values(filters).every((value) => value === undefined), {
    error: 'Give either ids or filters.',
  })
export type PoolSelection = z.input<typeof poolSelection>

const taint = z.strictObject({
  key: word,
  value: z.string().max(400).default(''),
  effect: z.enum(TAINT_EFFECTS, {
    error: 'Must be NoSchedule, PreferNoSchedule or NoExecute, as in key=value:NoSchedule.',
  }),
})
const taintKey = z.strictObject({ key: word, value: z.string().optional(), effect: z.enum(TAINT_EFFECTS).optional() })

/** `key=value:Effect`, as kubectl writes it. */
function taintFromText(given: unknown): unknown {
  if (typeof given !== 'string') return given
  const [, key, value, effect] = /^([^=:]*)(?:=([^:]*))?(?::(.*))?$/s.exec(given.trim()) ?? []
  return { key, value, effect }
}

const namesAnEntry = z.refine<{ set?: object; remove?: unknown[] }>(
  ({ set = {}, remove = [] }) => Object.keys(set).length + remove.length > 0,
  { error: 'Give something to set or to remove.' },
)

export const rolloutChange = z
  .strictObject({
    adopt: z.literal(true).optional(),
    labels: z
      .strictObject({ set: z.record(word, z.string().max(400)).optional(), remove: z.array(word).max(100).optional() })
      .check(namesAnEntry)
      .optional(),
    taints: z
      .strictObject({
        set: z.array(z.preprocess(taintFromText, taint)).max(100).optional(),
        remove: z.array(z.preprocess(taintFromText, taintKey)).max(100).optional(),
      })
      .check(namesAnEntry)
      .optional()
      .describe('Each is an object, or key=value:Effect. A removal without an effect takes every taint with that key'),
    version: word.optional(),
    size: z.int().min(0).optional().describe('Nodes over all zones'),
    sleep: z.literal(true).optional(),
    wake: z.literal(true).optional(),
  })
  .refine((change) => Object.values(change).filter((value) => value !== undefined).length === 1, {
    error: 'Give exactly one change.',
  })
export type RolloutChange = z.output<typeof rolloutChange>

const timeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Must be a time such as 22:00.')

const wavesView = z.object({
  first: z.int().min(1).max(MAX_ITEMS).describe('The size of the canary'),
  size: z.int().min(1).max(MAX_ITEMS).describe('The size of later waves'),
  soakSeconds: z
    .int()
    .min(0)
    .max(7 * 86_400)
    .describe('The wait after each wave'),
  orderBy: z
    .strictObject({ label: word, values: z.array(word).min(1).max(50) })
    .nullable()
    .describe('Pools go in the order of these values of a label. All others go last'),
  pauseBetween: z.enum(['waves', 'groups']).nullable().describe('Where it waits for a person'),
  window: z
    .strictObject({
      days: z
        .array(z.enum(WEEKDAYS))
        .min(1)
        .max(7)
        .default([...WEEKDAYS]),
      from: timeOfDay,
      to: timeOfDay,
      timeZone: z.string().max(100).refine(isTimeZone, 'Must be a time zone such as Europe/Berlin.'),
    })
    .nullable()
    .describe('Nothing is begun outside it'),
})

export const wavesInput = z
  .strictObject(wavesView.partial().shape)
  .refine(({ pauseBetween, orderBy }) => pauseBetween !== 'groups' || orderBy, {
    path: ['pauseBetween'],
    error: 'There are groups only with orderBy.',
  })
export type WavesInput = z.input<typeof wavesInput>
export type WaveChoices = z.output<typeof wavesInput>

export const rolloutOptions = {
  waves: wavesInput.optional(),
  note: noteText,
  skipDrain: z.boolean().optional().describe("Leaves Nodeyard's drains out"),
}

export const rolloutInput = z
  .strictObject({
    select: poolSelection.optional(),
    change: rolloutChange.optional(),
    files: z.array(resourceFile).min(1).max(MAX_ITEMS).optional(),
    fileSet: word.optional().describe('A lasting name for these files, such as their path in a repository'),
    partial: z.boolean().optional().describe('These are only some of the files, so nothing counts as dropped'),
    ...rolloutOptions,
  })
  .refine(({ select, change, files }) => (files ? !select && !change : select && change), {
    error: 'Give either select and change, or files.',
  })
export type RolloutInput = z.input<typeof rolloutInput>

export const undoInput = z.strictObject(rolloutOptions)
export type UndoInput = z.input<typeof undoInput>

export const rolloutApplyInput = z.strictObject({
  confirm: z
    .array(z.string())
    .max(2 * MAX_ITEMS)
    .default([]),
  note: noteText,
})
export type RolloutApplyInput = z.input<typeof rolloutApplyInput>

export const skipInput = z.strictObject({
  positions: z.array(z.int()).min(1).max(MAX_ITEMS).optional().describe('Unset: the items that have failed'),
})
export type SkipInput = z.input<typeof skipInput>

const { consequences, warnings, changes, nodes, destroys, prompts } = planView.shape

const itemView = z.object({
  position: z.int(),
  /** Null until a new resource is being created. */
  resourceId: z.uuid().nullable(),
  name: z.string(),
  kind: z.string(),
  account: z.string(),
  cluster: named.nullable(),
  /** From 1. Null for an item that had nothing to do from the start. */
  wave: z.int().nullable(),
  state: z.enum(ITEM_STATES),
  /** Why it was skipped or has failed, or what its health check waits for. */
  reason: z.string().nullable(),
  action: z.enum([...API_ACTIONS, 'adopt', 'release']),
  /** What it changes, in a few words. */
  summary: z.string().nullable(),
  changes,
  consequences,
  warnings,
  nodes: nodes.nullable(),
  destroys,
  cost: planView.shape.cost,
  isPreview: z.boolean(),
  /** The reviewed plan, or else the one that was made at its turn. */
  planId: z.uuid().nullable(),
  operationId: z.uuid().nullable(),
  /** What its operation is doing. */
  activity: z.string().nullable(),
})
export type RolloutItemView = z.infer<typeof itemView>

export const rolloutSummary = z.object({
  id: z.uuid(),
  title: z.string(),
  state: z.enum(ROLLOUT_STATES),
  /** Of the items that the caller may see, as is all else. */
  counts: z.record(z.enum(ITEM_STATES), z.int()),
  note: z.string().nullable(),
  author: z.string(),
  appliedBy: z.string().nullable(),
  createdAt: moment,
  appliedAt: moment.nullable(),
  /** When it last halted, paused or ended. */
  stoppedAt: moment.nullable(),
})
export type RolloutSummary = z.infer<typeof rolloutSummary>

export const rolloutView = rolloutSummary.extend({
  /** Why it has halted or paused, or was cancelled. */
  reason: z.string().nullable(),
  waves: wavesView,
  /** The wave that is at work or comes next. */
  wave: z.int(),
  /** What that wave waits for while the rollout runs, such as "the end of its soak". */
  waitingFor: z.string().nullable(),
  soakUntil: moment.nullable(),
  totals: z.object({
    resources: z.int(),
    nodesAdded: z.int(),
    /** How many new resources add a number of nodes that is known only once their cluster exists. */
    unsized: z.int(),
    nodesRolled: z.int(),
    nodesDestroyed: z.int(),
    /** They leave their cluster, and their machines stay. */
    nodesDetached: z.int(),
    disksDestroyed: z.int(),
  }),
  cost: rolloutCostView,
  /** What `apply` must repeat. */
  confirmations: z.array(z.string()),
  prompts,
  /** What stands in the way of applying it. */
  refusal: z.string().nullable(),
  refusalCode: z.enum([...REFUSAL_CODES, 'stale']).nullable(),
  /** Null where no account asks for one. */
  approval: z
    .object({
      /** How many items lack an approval, and how many of those the caller may approve. */
      missing: z.int(),
      approvable: z.int(),
      isRequested: z.boolean(),
      approvers: z.array(z.string()),
    })
    .nullable(),
  /** Whether the caller holds the role that each item needs. */
  canSteer: z.boolean(),
  undoOf: z.uuid().nullable(),
  /** Managed resources that these files once held and no longer do. They are left as they are. */
  dropped: z.array(named.extend({ kind: z.string(), account: z.string() })),
  expiresAt: moment,
  items: z.array(itemView),
})
export type RolloutView = z.infer<typeof rolloutView>

export const rolloutQuery = z.object({ ...pageQuery, state: z.enum(ROLLOUT_STATES).optional() })
export type RolloutQuery = z.input<typeof rolloutQuery>
