import * as z from 'zod'
import { field } from '@/lib/core/field'
import { MASK } from '@/lib/core/secrets'
import { endpointUrl } from '@/lib/core/values'
import { projectId } from './names'

/** Nothing else in a key file is used. Other types of credential file name commands to run and URLs to fetch. */
const keyFile = z.object({
  type: z.literal('service_account'),
  project_id: projectId,
  client_email: z.string().min(1),
  private_key: z.string().includes('PRIVATE KEY'),
})

export function parseKeyFile(text: string): z.infer<typeof keyFile> | undefined {
  try {
    return keyFile.parse(JSON.parse(text.trim()))
  } catch {
    return undefined
  }
}

export const account = z.strictObject({
  credentials: field(
    z
      .string()
      .max(20_000)
      .refine(
        (text) => text === MASK || parseKeyFile(text) !== undefined,
        'Must be the whole JSON key file of a service account, with its project_id, client_email and private_key.',
      ),
    {
      label: 'Service account key',
      help: 'The JSON key file of a service account. The roles Kubernetes Engine Cluster Viewer and Compute Viewer are enough to watch.',
      common: true,
      secret: true,
      multiline: true,
    },
  ),
  project: field(projectId.optional(), {
    label: 'Project',
    help: 'The project whose clusters this account shows.',
    common: true,
    placeholder: 'The project of the key',
  }),
  endpoint: field(endpointUrl.optional(), {
    label: 'Endpoint',
    help: "One address that serves the GKE, Compute, IAM and token APIs in place of Google's own, such as a proxy.",
    placeholder: "Google's own",
  }),
})

export type AccountSettings = z.infer<typeof account>
