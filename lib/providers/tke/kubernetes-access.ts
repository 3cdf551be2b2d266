import { parse } from 'yaml'
import { CloudError } from '@/lib/core/cloud-error'
import type { KubernetesAccess } from '@/lib/core/driver'
import type { Api } from './api/client'

interface Kubeconfig {
  clusters?: { cluster?: Record<string, string | undefined> }[]
  users?: { user?: Record<string, string | undefined> }[]
}

function accessFrom(text: string): KubernetesAccess {
  let config: Kubeconfig | null = null
  try {
    config = parse(text)
  } catch {
    // The parser's own message would quote the key.
  }
  const { server, 'certificate-authority-data': caData } = config?.clusters?.[0]?.cluster ?? {}
  const { token, 'client-certificate-data': certData, 'client-key-data': keyData } = config?.users?.[0]?.user ?? {}
  if (server && caData && certData && keyData) return { server, caData, certData, keyData }
  if (server && caData && token) return { server, caData, token }
  throw new CloudError('failed', 'TKE’s kubeconfig lacks a server, a certificate authority or credentials.')
}

/** The public endpoint comes first, as Nodeyard may run outside the VPC. `null` when neither is turned on. */
export async function kubernetesAccess(api: Api, ClusterId: string): Promise<KubernetesAccess | null> {
  for (const IsExtranet of [true, false]) {
    // With its endpoint off, the kubeconfig call still succeeds, and names a server that does not exist.
    const { Status } = await api.tke('DescribeClusterEndpointStatus', { ClusterId, IsExtranet })
    if (Status === 'Created')
      return accessFrom((await api.tke('DescribeClusterKubeconfig', { ClusterId, IsExtranet })).Kubeconfig ?? '')
  }
  return null
}
