import type { SecretTarget } from './kind'

export interface SecretManifest {
  apiVersion: 'v1'
  kind: 'Secret'
  metadata: { name: string; namespace: string; labels?: Record<string, string>; annotations?: Record<string, string> }
  type: string
  stringData: Record<string, string>
}

export function secretManifest(target: SecretTarget, data: Record<string, string>): SecretManifest {
  const { name, namespace, labels, annotations, type = 'Opaque' } = target
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace, labels, annotations },
    type,
    stringData: data,
  }
}
