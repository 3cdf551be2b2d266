import { batchReads, CROWD } from '@/lib/outbound/share'
import { clusterPath } from '../specs/names'
import type { Cluster, Google, NodePool, ServerConfig } from './client'
import { shareRead } from './share'

export async function listClusters(google: Google): Promise<{ clusters: Cluster[]; missingZones: string[] }> {
  const parent = `projects/${google.project}/locations/-`
  const reply = await google.read('ListClusters', (client, options) => client.listClusters({ parent }, options))
  return { clusters: reply.clusters ?? [], missingZones: reply.missingZones ?? [] }
}

const clusterOfPath = (name: string): string => name.split('/nodePools/')[0] ?? name

/** By path, the clusters of one read. Many are listed, and those that a listing lacks are then read by themselves. */
const readClusters = batchReads(async (google: Google, _key, names) => {
  const { clusters } = new Set(names.map(clusterOfPath)).size >= CROWD ? await listClusters(google) : { clusters: [] }
  const pathOf = ({ location, name }: Cluster): string =>
    clusterPath({ project: google.project, location: location ?? '', cluster: name ?? '' })
  return new Map(clusters.map((cluster) => [pathOf(cluster), Promise.resolve(cluster)]))
})

/** A cluster comes with all its pools. Other callers may hold the same object. */
export function getCluster(google: Google, name: string): Promise<Cluster> {
  return readClusters(google, '', [name], (clusters) => {
    const cluster =
      clusters.get(name) ?? google.read('GetCluster', (client, options) => client.getCluster({ name }, options))
    clusters.set(name, cluster)
    return cluster
  })
}

export function getPool(google: Google, name: string): Promise<NodePool> {
  return readClusters(google, '', [name], async (clusters) => {
    const cluster = await clusters.get(clusterOfPath(name))
    const listed = cluster && poolIn(cluster, name.slice(name.lastIndexOf('/') + 1))
    return listed ?? google.read('GetNodePool', (client, options) => client.getNodePool({ name }, options))
  })
}

export function getServerConfig(google: Google, location: string): Promise<ServerConfig> {
  const name = `projects/${google.project}/locations/${location}`
  return shareRead(google, name, () =>
    google.read('GetServerConfig', (client, options) => client.getServerConfig({ name }, options)),
  )
}

export const poolPath = (cluster: string, name: string): string => `${cluster}/nodePools/${name}`

export const poolIn = (cluster: Cluster, name: string): NodePool | undefined =>
  cluster.nodePools?.find((pool) => pool.name === name)
