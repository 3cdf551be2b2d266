import * as z from 'zod'

export const decisionInput = z.strictObject({ comment: z.string().trim().max(1000).optional() })
export type DecisionInput = z.input<typeof decisionInput>
