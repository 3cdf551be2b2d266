import { DescribeClusterUserKubeconfigRequest } from '@alicloud/cs20151215'
import { parse } from 'yaml'
import type { KubernetesAccess } from '@/lib/core/driver'
import { valueAt } from '@/lib/core/json'
import type { Api } from './api/client'
import { type Cluster, endpointsOf, getCluster } from './api/clusters'

/** Alibaba's certificate is good for three years unless a duration is asked for. */
const HANDED_OUT_MINUTES = 8 * 60
const OWN_USE_MINUTES = 60

type Kubeconfig = { text: string; server: string; caData: string; certData: string; keyData: string }

async function temporaryKubeconfig(api: Api, cluster: Cluster, minutes: number): Promise<Kubeconfig> {
  const request = new DescribeClusterUserKubeconfigRequest({
    temporaryDurationMinutes: minutes,
    privateIpAddress: endpointsOf(cluster).internet === '',
  })
  const { config: text = '' } = await api.ack(cluster.regionId, 'DescribeClusterUserKubeconfig', (client) =>
    client.describeClusterUserKubeconfig(cluster.clusterId, request),
  )
  // A pretty error would quote the lines around the fault, which may be the key.
  const parsed = parse(text, { prettyErrors: false })
  const at = (path: string): string => String(valueAt(parsed, path) ?? '')
  return {
    text,
    server: at('clusters.0.cluster.server'),
    caData: at('clusters.0.cluster.certificate-authority-data'),
    certData: at('users.0.user.client-certificate-data'),
    keyData: at('users.0.user.client-key-data'),
  }
}

/** The keys that KubeVela's `alibaba-ack` component wrote. Certificates and key are in base64, as they were there. */
export async function connectionData(api: Api, clusterId: string): Promise<Record<string, string>> {
  const cluster = await getCluster(api, clusterId)
  const { text, caData, certData, keyData } = await temporaryKubeconfig(api, cluster, HANDED_OUT_MINUTES)
  return {
    RESOURCE_IDENTIFIER: clusterId,
    CLUSTER_ID: clusterId,
    NAME: cluster.name,
    KUBECONFIG: text,
    CLUSTER_CA_CERT: caData,
    CLIENT_CERT: certData,
    CLIENT_KEY: keyData,
    API_SERVER_INTERNET: endpointsOf(cluster).internet,
  }
}

export async function kubernetesAccess(api: Api, clusterId: string): Promise<KubernetesAccess> {
  const { text: _text, ...access } = await temporaryKubeconfig(api, await getCluster(api, clusterId), OWN_USE_MINUTES)
  return access
}
