import { CloudError } from '@/lib/core/cloud-error'
import type { SecretManifest } from '@/lib/core/connection-secret'
import type { Kubernetes } from './client'

const OWNER = 'nodeyard/owner'

type Place = { name: string; namespace: string }
type Stored = { metadata: { resourceVersion: string; annotations?: Record<string, string>; labels?: object } }

const secretsIn = ({ namespace }: Place): string => `/api/v1/namespaces/${encodeURIComponent(namespace)}/secrets`
const pathOf = (place: Place): string => `${secretsIn(place)}/${encodeURIComponent(place.name)}`

/** The Secret that we wrote there for this owner, if any. Throws when the name is taken by another. */
export async function ownSecret(api: Kubernetes, place: Place, owner: string): Promise<Stored | undefined> {
  const { status, body } = await api<Stored>({ action: 'get secrets', path: pathOf(place), expected: [404] })
  if (status === 404) return undefined
  if (body.metadata.annotations?.[OWNER] === owner) return body
  const message = `The Secret ${place.namespace}/${place.name} exists, and Nodeyard did not create it for this resource. Choose another name.`
  throw new CloudError('conflict', message)
}

/** Creates it, or updates the very version that was found to be ours. */
export async function writeSecret(api: Kubernetes, manifest: SecretManifest, owner: string): Promise<void> {
  const place = manifest.metadata
  const present = (await ownSecret(api, place, owner))?.metadata
  const metadata = {
    ...present,
    ...place,
    labels: { ...present?.labels, ...place.labels, 'app.kubernetes.io/managed-by': 'nodeyard' },
    annotations: { ...present?.annotations, ...place.annotations, [OWNER]: owner },
  }
  const { status } = await api({
    ...(present
      ? { action: 'update secrets', method: 'PUT', path: pathOf(place) }
      : { action: 'create secrets', method: 'POST', path: secretsIn(place) }),
    body: { ...manifest, metadata },
    expected: [404, 422],
  })
  if (status === 404) throw new CloudError('failed', `There is no namespace ${place.namespace}. Create it, then retry.`)
  if (status === 422) {
    const message = `Kubernetes refused ${place.name} as a Secret of type ${manifest.type}. A type needs its own keys, and cannot change.`
    throw new CloudError('failed', message)
  }
}
