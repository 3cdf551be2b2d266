import { minorOf } from '../kit/values'
import { checkWorkloadPool, clusterEtag, labelFingerprint } from './clusters'
import { ApiError, demand, invalid } from './errors'
import { CHANNELS, DEFAULT_VERSION, pickVersion } from './offer'
import { beginOperation, requireIdle } from './operations'
import { setAutoscaling, updatePool } from './pool-update'
import { findPool } from './pools'
import type { Autoscaling, Cluster, ControlPlaneEndpoints, Labels } from './resources'
import { type Cloud, type ClusterRow, poolsOf } from './state'

export interface ClusterUpdate {
  etag?: string
  desiredMasterVersion?: string
  desiredReleaseChannel?: Cluster['releaseChannel']
  desiredWorkloadIdentityConfig?: Cluster['workloadIdentityConfig']
  desiredControlPlaneEndpointsConfig?: ControlPlaneEndpoints
  desiredNodePoolId?: string
  desiredNodePoolAutoscaling?: Autoscaling
  desiredNodeVersion?: string
  desiredImageType?: string
}

function change(cloud: Cloud, { path, api }: ClusterRow, fields: Partial<Cluster>, type = 'UPDATE_CLUSTER'): object {
  const result = { ...api, ...fields }
  checkWorkloadPool(result)
  requireIdle(cloud, path, path)
  return beginOperation(cloud, { type, clusterPath: path, target: path, result })
}

export function upgradeMaster(cloud: Cloud, cluster: ClusterRow, alias = ''): object {
  const { releaseChannel, currentMasterVersion } = cluster.api
  const offered = CHANNELS.find(({ channel }) => channel === releaseChannel?.channel)?.validVersions
  const version = pickVersion(alias, DEFAULT_VERSION, offered)
  const step = minorOf(version) - minorOf(currentMasterVersion)
  demand(step === 0 || step === 1, `Master cannot be upgraded to "${version}": one minor version at a time.`)
  for (const { api } of poolsOf(cloud, cluster.path)) {
    demand(minorOf(version) - minorOf(api.version) <= 2, `Node pool "${api.name}" would be too far behind the master.`)
  }
  return change(cloud, cluster, { currentMasterVersion: version }, 'UPGRADE_MASTER')
}

/** Terraform changes a pool's autoscaling and image through its cluster. */
function updateThroughCluster(cloud: Cloud, cluster: ClusterRow, update: ClusterUpdate): object {
  const pool = findPool(cloud, `${cluster.path}/nodePools/${update.desiredNodePoolId}`)
  if (update.desiredNodePoolAutoscaling) return setAutoscaling(cloud, cluster, pool, update.desiredNodePoolAutoscaling)
  return updatePool(cloud, cluster, pool, {
    nodeVersion: update.desiredNodeVersion,
    imageType: update.desiredImageType,
  })
}

export function updateCluster(cloud: Cloud, cluster: ClusterRow, { etag, ...update }: ClusterUpdate = {}): object {
  if (etag && etag !== clusterEtag(cluster.api)) throw new ApiError('ABORTED', 'The etag is out of date.')
  if (update.desiredNodePoolId) return updateThroughCluster(cloud, cluster, update)
  demand(Object.keys(update).length === 1, 'Exactly one update can be applied to a cluster with each request.')
  const { desiredReleaseChannel, desiredWorkloadIdentityConfig, desiredControlPlaneEndpointsConfig: endpoints } = update
  if (update.desiredMasterVersion) return upgradeMaster(cloud, cluster, update.desiredMasterVersion)
  if (desiredReleaseChannel) return change(cloud, cluster, { releaseChannel: desiredReleaseChannel })
  if (desiredWorkloadIdentityConfig) {
    return change(cloud, cluster, { workloadIdentityConfig: desiredWorkloadIdentityConfig })
  }
  if (!endpoints) throw invalid(`The sandbox does not emulate ${Object.keys(update)[0]}.`)
  const present = cluster.api.controlPlaneEndpointsConfig
  const ipEndpointsConfig = { ...present?.ipEndpointsConfig, ...endpoints.ipEndpointsConfig }
  return change(cloud, cluster, { controlPlaneEndpointsConfig: { ...present, ...endpoints, ipEndpointsConfig } })
}

export function setLabels(cloud: Cloud, cluster: ClusterRow, labels?: Labels, fingerprint?: string): object {
  if (fingerprint !== labelFingerprint(cluster.api)) {
    throw new ApiError('FAILED_PRECONDITION', 'Labels could not be set due to fingerprint mismatch.')
  }
  return change(cloud, cluster, { resourceLabels: labels })
}
