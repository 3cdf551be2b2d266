import { getServerConfig } from '../api/container'
import type { Cluster, Google } from '../api/google'

/** https://cloud.google.com/kubernetes-engine/versioning#version-skew */
export const MOST_MINORS_BEHIND = 2

export const compareVersions = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true })

export const minorOf = (version: string): number => Number(version.split('.')[1])

/** Whether a version is one that 1.33, 1.33.5 or a full version stands for. */
export function isVersionOf(version: string, alias: string): boolean {
  return version === alias || version.startsWith(`${alias}.`) || version.startsWith(`${alias}-`)
}

const newestFirst = (versions: string[]): string[] => [...new Set(versions)].sort((a, b) => compareVersions(b, a))

export async function masterVersions(
  google: Google,
  location: string,
  channel: unknown,
): Promise<{ versions: string[]; standard: string }> {
  const config = await getServerConfig(google, location)
  const offer = config.channels?.find((item) => item.channel === channel)
  return {
    versions: newestFirst(offer?.validVersions ?? config.validMasterVersions ?? []),
    standard: offer?.defaultVersion ?? config.defaultClusterVersion ?? '',
  }
}

/** The versions that this cluster's nodes may run, newest first. */
export async function nodeVersions(google: Google, cluster: Cluster): Promise<string[]> {
  const config = await getServerConfig(google, cluster.location ?? '')
  const offer = config.channels?.find((item) => item.channel === cluster.releaseChannel?.channel)
  const master = cluster.currentMasterVersion ?? ''
  return newestFirst([master, ...(offer?.validVersions ?? config.validNodeVersions ?? [])]).filter(
    (version) => compareVersions(version, master) <= 0 && minorOf(master) - minorOf(version) <= MOST_MINORS_BEHIND,
  )
}
