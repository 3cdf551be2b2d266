import * as z from 'zod'

const jsonSchema = z.record(z.string(), z.unknown())

export const kindView = z.object({
  kind: z.string(),
  provider: z.string(),
  label: z.string(),
  category: z.enum(['cluster', 'pool', 'instance']),
  /** The JSON Schema of `spec`. */
  schema: jsonSchema,
  verbs: z.array(z.object({ id: z.string(), label: z.string(), target: z.enum(['resource', 'node']) })),
})
export type KindView = z.infer<typeof kindView>

export const providerView = z.object({ provider: z.string(), label: z.string(), schema: jsonSchema })
export type ProviderView = z.infer<typeof providerView>
