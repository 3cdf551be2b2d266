import { parse } from 'yaml'
import { CloudError } from './cloud-error'
import type { KubernetesAccess } from './driver'

interface Kubeconfig {
  clusters?: { cluster?: Record<string, string | undefined> }[]
  users?: { user?: Record<string, string | undefined> }[]
}

/** Reads a kubeconfig that a cloud has issued for one cluster and one user. */
export function accessFrom(text: string, issuer: string): KubernetesAccess {
  let config: Kubeconfig | null = null
  try {
    config = parse(text, { logLevel: 'error' })
  } catch {
    // The parser's own message would quote the key.
  }
  const { server, 'certificate-authority-data': caData } = config?.clusters?.[0]?.cluster ?? {}
  const { token, 'client-certificate-data': certData, 'client-key-data': keyData } = config?.users?.[0]?.user ?? {}
  if (server && caData && certData && keyData) return { server, caData, certData, keyData }
  if (server && caData && token) return { server, caData, token }
  throw new CloudError('failed', `${issuer}’s kubeconfig lacks a server, a certificate authority or credentials.`)
}
