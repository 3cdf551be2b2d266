import * as z from 'zod'
import { jsonObject } from '../view-parts'

export const driftChoice = z.strictObject({
  fields: jsonObject
    .optional()
    .describe('By path, the present value of each drifted field that is meant. Unset: all of them'),
})
export type DriftChoice = z.input<typeof driftChoice>
