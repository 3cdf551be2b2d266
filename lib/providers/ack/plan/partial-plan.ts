import type { DriverPlan } from '@/lib/core/kind-driver'

/** What one concern adds to a plan. */
export type PartialPlan = Partial<Pick<DriverPlan, 'problems' | 'steps' | 'remarks' | 'effects'>>

/** The steps keep the order of the plans. */
export function combine(...plans: PartialPlan[]): Required<PartialPlan> {
  const effects = plans.flatMap((plan) => plan.effects ?? [])
  return {
    problems: plans.flatMap(({ problems = [] }) => problems),
    steps: plans.flatMap(({ steps = [] }) => steps),
    remarks: plans.flatMap(({ remarks = [] }) => remarks),
    effects: {
      nodes: effects.flatMap(({ nodes = [] }) => nodes),
      disks: effects.flatMap(({ disks = [] }) => disks),
      parts: effects.flatMap(({ parts = [] }) => parts),
      prepaid: effects.find(({ prepaid }) => prepaid)?.prepaid,
    },
  }
}
