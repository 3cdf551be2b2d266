import * as z from 'zod'
import { metaOf } from './field'

/** A spec's JSON Schema, with each field's label, help and default, and what changing it does. */
export function jsonSchemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      const meta = metaOf(zodSchema as unknown as z.ZodType)
      if (!meta) return
      Object.assign(jsonSchema, {
        title: meta.label,
        description: meta.help,
        default: meta.default,
        writeOnly: meta.secret,
        'x-unit': meta.unit,
        'x-effect': meta.effect,
      })
    },
  })
}
