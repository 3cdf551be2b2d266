import * as z from 'zod'
import { jsonSchemaOf } from '@/lib/core/json-schema'
import { kinds } from '@/lib/providers/specs'
import { problemView } from '@/lib/services/view-parts'
import { version } from '@/package.json'
import type { Route } from './route'

const problemDocument = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.string(),
  problems: z.array(problemView),
})

function described(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' })
  return rest
}

function parametersOf({ path, query }: Route): object[] {
  const { properties = {}, required = [] } = query ? described(query, 'input') : {}
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }))
  const inPath = { name: 'id', in: 'path', required: true, schema: { type: 'string', format: 'uuid' } }
  return path.includes('{id}') ? [inPath, ...inQuery] : inQuery
}

function operationOf(route: Route): object {
  const { summary, body, answers, path } = route
  const content =
    typeof answers === 'string'
      ? { [answers]: {} }
      : answers && { 'application/json': { schema: described(answers, 'output') } }
  const refusal = { 'application/problem+json': { schema: { $ref: '#/components/schemas/problem' } } }
  return {
    summary,
    tags: [path.split('/')[1]],
    parameters: parametersOf(route),
    requestBody: body && { content: { 'application/json': { schema: described(body, 'input') } } },
    responses: {
      [answers ? 200 : 204]: { description: 'Done', content },
      default: { description: 'Refused or failed', content: refusal },
    },
  }
}

export function openApiDocument(routes: Route[]): object {
  const health = {
    summary: 'Whether the server can serve',
    security: [],
    responses: { 200: { description: 'It can' }, 503: { description: 'Not yet' } },
  }
  const paths: Record<string, object> = { '/api/health': { get: health } }
  for (const route of routes) {
    const path = `/api/v1${route.path}`
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route) }
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Nodeyard',
      version,
      description: "A resource file's spec follows the schema named after its kind.",
    },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: {
        problem: described(problemDocument, 'output'),
        ...Object.fromEntries(kinds.map((kind) => [kind.id, jsonSchemaOf(kind.schema)])),
      },
    },
  }
}
