import type { CloudErrorDetail, CloudErrorType } from './cloud-error'
import type { PlannedStep } from './step'

export const PLAN_ACTIONS = ['create', 'update', 'replace', 'delete', 'none'] as const
export type PlanAction = (typeof PLAN_ACTIONS)[number]

/** `blocked` waits for a person to decide. Only `running` holds the operation's lock key. */
export const OPERATION_STATES = ['queued', 'running', 'blocked', 'succeeded', 'failed', 'cancelled'] as const
export type OperationState = (typeof OPERATION_STATES)[number]

export const UNFINISHED: OperationState[] = ['queued', 'running', 'blocked']

/** `sending` means that the write may be on its way: whoever finds a step so must look before sending again. */
export const STEP_STATES = ['pending', 'sending', 'running', 'done', 'failed', 'skipped'] as const
export type StepState = (typeof STEP_STATES)[number]

/** In a replacement, some steps act on the new resource and the others on the old one. */
export type TargetedStep = PlannedStep & { target: 'resource' | 'successor' }

export type Failure = CloudErrorDetail & {
  type: CloudErrorType | 'stale' | 'refused' | 'undecided' | 'internal'
  message: string
}
