import { database } from '@/db/client'
import { kubernetesLinks } from '@/db/schema'
import { isCloudError } from '@/lib/core/cloud-error'
import type { KubernetesAccess } from '@/lib/core/driver'
import { errorAt } from '@/lib/core/problem'
import { clientWith, findCluster, type StoredCluster } from '@/lib/engine/kubernetes/access'
import { readCluster } from '@/lib/engine/kubernetes/read'
import { readKubeconfig } from '@/lib/kubernetes/kubeconfig'
import { listNodeObjects } from '@/lib/kubernetes/node-set'
import { writeAudit } from '@/lib/store/audit'
import { changeAccount } from '@/lib/store/changes'
import { findLink, membersOf } from '@/lib/store/inventory/kubernetes'
import { nextObservationOrder } from '@/lib/store/inventory/order'
import { revokeWatch } from '@/lib/store/inventory/watches'
import { enqueue } from '@/lib/store/jobs'
import { deleteSecrets, sealText, storeSecrets } from '@/lib/store/secrets'
import type { Caller } from '../caller'
import { invalid, notFound } from '../errors'
import { parseInput } from '../input'
import { resourceFor } from '../resources/internal'
import { viewLink } from './link'
import { type KubeconfigInput, type KubernetesLinkView, kubeconfigInput } from './views'

async function clusterFor(caller: Caller, id: string): Promise<StoredCluster> {
  const cluster = await findCluster((await resourceFor(caller, id, 'admin')).row.id)
  if (!cluster) throw notFound('cluster')
  return cluster
}

/** Another cluster's kubeconfig would make every node read as missing, and a drain find nothing to do. */
async function requireSameCluster({ row }: StoredCluster, access: KubernetesAccess): Promise<void> {
  const find = await listNodeObjects(clientWith(access)).catch((error: unknown) => {
    throw isCloudError(error) ? invalid([errorAt('kubeconfig', error.message)]) : error
  })
  const members = await membersOf(row.id)
  if (members.length > 0 && !members.some(find))
    throw invalid([errorAt('kubeconfig', `That server has none of the nodes of ${row.name}. Is it another cluster’s?`)])
}

async function store(caller: Caller, { account, row }: StoredCluster, access?: KubernetesAccess): Promise<void> {
  const sealed = access && sealText(JSON.stringify(access))
  const observedOrder = await nextObservationOrder()
  await changeAccount(account.id, async (tx) => {
    const earlier = (await findLink(tx, row.id))?.pasted
    await storeSecrets(tx, sealed ? [sealed.row] : [])
    // The reason is cleared, so that the next read counts as news whatever it finds.
    const set = { pasted: sealed?.reference ?? null, observedOrder, reason: null }
    await tx
      .insert(kubernetesLinks)
      .values({ ...set, clusterId: row.id, accountId: account.id, state: 'none' })
      .onConflictDoUpdate({ target: kubernetesLinks.clusterId, set })
    await revokeWatch(tx, row.id)
    await deleteSecrets(tx, earlier ? [earlier] : [])
    const action = access ? 'kubeconfig.set' : 'kubeconfig.remove'
    await writeAudit(tx, caller, { action, account, target: row, detail: { server: access?.server } })
  })
}

/** It is tried first, and kept only if it works. */
export async function setKubeconfig(
  caller: Caller,
  clusterId: string,
  input: KubeconfigInput,
): Promise<KubernetesLinkView> {
  const cluster = await clusterFor(caller, clusterId)
  const access = readKubeconfig(parseInput(kubeconfigInput, input).kubeconfig)
  await requireSameCluster(cluster, access)
  await store(caller, cluster, access)
  await readCluster(cluster)
  await enqueue(database(), 'kubernetes', cluster.row.id)
  return viewLink(cluster.row.id)
}

/** Goes back to the provider's credentials, and forgets what was read with the pasted ones. */
export async function removeKubeconfig(caller: Caller, clusterId: string): Promise<KubernetesLinkView> {
  const cluster = await clusterFor(caller, clusterId)
  if (!(await findLink(database(), cluster.row.id))?.pasted) throw notFound('kubeconfig')
  await store(caller, cluster)
  await readCluster(cluster, () => null)
  await enqueue(database(), 'kubernetes', cluster.row.id)
  return viewLink(cluster.row.id)
}
