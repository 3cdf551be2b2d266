import * as z from 'zod'
import { ROLES } from '@/lib/core/roles'
import { changeView, json, jsonObject } from '../view-parts'

/** Room for the largest import, once JSON has escaped it. */
export const MOST_IMPORT_BYTES = 32 * 1024 * 1024

export const importInput = z.strictObject({
  files: z.array(
    z.strictObject({
      path: z
        .string()
        .min(1)
        .max(1000)
        .describe('Places it among modules, and names it in problems. It is never opened'),
      text: z.string(),
      incidental: z.boolean().optional().describe('It came with a folder, so it may hold something else'),
    }),
  ),
  varFiles: z.array(z.string()).max(100).default([]).describe("Paths among the files, as Terraform's -var-file"),
  variables: z.record(z.string(), z.string()).default({}).describe("As Terraform's -var"),
  answers: z
    .array(
      z.strictObject({
        resource: z.string().optional().describe("A draft's key or name. Unset: every draft with such a field"),
        path: z.string().min(1).max(1000).describe('A path of the spec, $name or $account'),
        value: json.describe('null leaves the field out'),
      }),
    )
    .max(5000)
    .default([]),
})
export type ImportInput = z.input<typeof importInput>

export const importPlanInput = importInput.extend({
  key: z.string().describe("The draft's key"),
  name: z.string().optional().describe("In place of the draft's"),
  spec: jsonObject.optional().describe("In place of the draft's. A masked secret stands for the one in the files"),
})
export type ImportPlanInput = z.input<typeof importPlanInput>

const fileProblemView = z.object({
  severity: z.enum(['error', 'warning', 'question']),
  resource: z.string().nullable(),
  path: z.string(),
  message: z.string(),
  file: z.string().nullable(),
  line: z.int().nullable(),
  options: z.array(z.string()).optional(),
  /** The variable that would answer it. */
  variable: z.string().optional(),
})
export type FileProblemView = z.infer<typeof fileProblemView>

const draftView = z.object({
  key: z.string(),
  /** What its file calls it, such as a Terraform address. */
  label: z.string(),
  file: z.string(),
  line: z.int(),
  kind: z.string(),
  name: z.string(),
  account: z.string().nullable(),
  accountId: z.uuid().nullable(),
  /** The caller's, on that account. */
  role: z.enum(ROLES).nullable(),
  /** What the files set, with secrets masked. */
  spec: jsonObject,
  delete: z.boolean(),
  /** Such as "3 per zone in 3 zones: 9 nodes", for a new resource. */
  summary: z.string().nullable(),
  problems: z.array(fileProblemView),
  /** The resource that it speaks of, if that exists, and where the files differ from it. Secrets are not compared. */
  existing: z.object({ id: z.uuid(), managed: z.boolean(), changes: z.array(changeView) }).nullable(),
})
export type DraftView = z.infer<typeof draftView>

export const importView = z.object({
  drafts: z.array(draftView),
  /** Those of whole files. Each draft has its own. */
  problems: z.array(fileProblemView),
  /** The files of variables that can be chosen. */
  varFiles: z.array(z.string()),
})
export type ImportView = z.infer<typeof importView>
