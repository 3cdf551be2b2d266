import type { PlanRequest } from '@/lib/core/driver'

export type Asking<Action extends PlanRequest['action']> = Extract<PlanRequest, { action: Action }>
