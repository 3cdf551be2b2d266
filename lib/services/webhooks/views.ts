import * as z from 'zod'
import { ALERT_EVENTS } from '@/lib/core/alert'
import { moment } from '../view-parts'

const format = z.enum(['generic', 'slack'])

export const webhookView = z.object({
  id: z.uuid(),
  name: z.string(),
  format,
  /** The rest of its address is sealed. */
  host: z.string(),
  events: z.array(z.enum(ALERT_EVENTS)),
  account: z.string().nullable(),
  unhealthyMinutes: z.int(),
  /** How its latest alert fared. */
  latest: z
    .object({ title: z.string(), at: moment, delivered: z.boolean(), failure: z.string().nullable() })
    .nullable(),
})
export type WebhookView = z.infer<typeof webhookView>

/** The only time that the signing secret is shown. */
export const newWebhookView = z.object({ id: z.uuid(), name: z.string(), signingSecret: z.string() })
export type NewWebhookView = z.infer<typeof newWebhookView>

export const webhookInput = z.strictObject({
  name: z.string().trim().min(1).max(100),
  url: z
    .string()
    .trim()
    .max(2000)
    .pipe(z.url({ protocol: /^https?$/, error: 'Must be an http:// or https:// address.' })),
  format: format.default('generic'),
  events: z
    .array(z.enum(ALERT_EVENTS))
    .min(1, 'Choose at least one.')
    .default([...ALERT_EVENTS]),
  accountId: z.uuid().nullable().default(null),
  unhealthyMinutes: z.int().min(0).max(1440).default(5),
})
export type WebhookInput = z.input<typeof webhookInput>
