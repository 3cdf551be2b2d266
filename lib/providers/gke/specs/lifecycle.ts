import * as z from 'zod'
import { field, text } from '@/lib/core/field'
import type { SecretTarget } from '@/lib/core/kind'
import { kubernetesKey, kubernetesValue } from '@/lib/core/values'
import { reference } from './references'

export const LIFECYCLE = 'Deletion and Secrets'

const secretName = field(
  text(/^[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?$/, 'Use lower-case letters, digits, hyphens and dots.'),
  { label: 'Secret name', help: 'The name of the Kubernetes Secret.' },
)

const kept = { group: LIFECYCLE, local: true, effect: 'in-place' } as const

/** What Crossplane keeps beside `forProvider`. None of it is sent to Google. */
export const lifecycleFields = {
  deletionPolicy: field(z.enum(['Delete', 'Orphan']).optional(), {
    ...kept,
    label: 'Deletion policy',
    help: 'With Orphan, deleting it here only stops managing it, and it keeps running in Google Cloud.',
    placeholder: 'Delete',
  }),
  writeConnectionSecretToRef: field(
    z
      .strictObject({
        name: secretName,
        namespace: field(text(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/, 'Use lower-case letters, digits and hyphens.'), {
          label: 'Namespace',
          help: 'The namespace of the Secret.',
        }),
      })
      .optional(),
    {
      ...kept,
      toggle: true,
      label: 'Connection Secret',
      help: "A Kubernetes Secret with the cluster's endpoint, CA certificate and names. It holds no credentials.",
    },
  ),
  publishConnectionDetailsTo: field(
    z
      .strictObject({
        name: secretName,
        configRef: field(reference.optional(), {
          toggle: true,
          label: 'Store',
          help: 'The cluster that should hold the Secret. "default" is the cluster that the details describe.',
        }),
        metadata: field(
          z
            .strictObject({
              labels: field(z.record(kubernetesKey, kubernetesValue).optional(), {
                label: 'Secret labels',
                help: 'Labels to put on the Secret.',
              }),
              annotations: field(z.record(kubernetesKey, z.string()).optional(), {
                label: 'Secret annotations',
                help: 'Annotations to put on the Secret.',
              }),
              type: field(z.string().max(253).optional(), {
                label: 'Secret type',
                help: 'The type of the Secret.',
                placeholder: 'Opaque',
              }),
            })
            .optional(),
          { label: 'Secret metadata', help: 'What the Secret carries beside its data.' },
        ),
      })
      .optional(),
    {
      ...kept,
      toggle: true,
      label: 'Published Secret',
      help: 'The same details in a second Secret, in the default namespace, with labels, annotations and a type.',
    },
  ),
}

type Lifecycle = z.infer<z.ZodObject<typeof lifecycleFields>>

export const orphans = (spec: Lifecycle): boolean => spec.deletionPolicy === 'Orphan'

export function secretTargets(spec: Lifecycle): SecretTarget[] {
  const { writeConnectionSecretToRef: written, publishConnectionDetailsTo: published } = spec
  const targets: SecretTarget[] = written ? [{ path: 'writeConnectionSecretToRef', ...written }] : []
  if (!published) return targets
  const store = published.configRef?.name === 'default' ? undefined : published.configRef?.name
  const { name, metadata } = published
  return [...targets, { path: 'publishConnectionDetailsTo', name, namespace: 'default', store, ...metadata }]
}
