import {
  type DeepPartial,
  GpuSettings_GpuEnvironment as GpuEnvironment,
  IpVersion,
  type NetworkInterfaceSpec,
  NodeTemplate_NetworkSettings_Type as NetworkType,
  type NodeAddressSpec,
  type NodeTemplate,
  NodeTemplate_ContainerRuntimeSettings_Type as RuntimeType,
} from '@yandex-cloud/nodejs-sdk/k8s-v1/node'
import type { NodeGroup } from '@yandex-cloud/nodejs-sdk/k8s-v1/node_group'
import type { JsonObject } from '@/lib/core/json'
import { RESERVED_METADATA_KEY } from '../specs/instance-template'
import type { DnsRecord, NetworkInterface } from '../specs/network-interface'
import type { NodeGroupSpec } from '../specs/node-group-schema'
import { GIB, lowerWordOf, numberOf } from './values'

/** A list changes as a whole, so its items are written out in full, in one order, whether read or asked for. */
export function canonicalInterface(card: NetworkInterface): NetworkInterface {
  const records = (list?: DnsRecord[]) =>
    list?.map((record) => ({ ...record, ttl: record.ttl ?? 0, ptr: record.ptr ?? false }))
  return {
    subnet_ids: [...new Set(card.subnet_ids)].sort(),
    security_group_ids: [...new Set(card.security_group_ids)].sort(),
    nat: card.nat ?? false,
    ipv4: card.ipv4 ?? true,
    ipv6: card.ipv6 ?? false,
    ipv4_dns_records: records(card.ipv4_dns_records),
    ipv6_dns_records: records(card.ipv6_dns_records),
  }
}

function interfaceToWire(card: NetworkInterface): DeepPartial<NetworkInterfaceSpec> {
  const records = (list: DnsRecord[] = []) =>
    list.map(({ dns_zone_id, ...record }) => ({ ...record, dnsZoneId: dns_zone_id }))
  const oneToOneNatSpec = card.nat ? { ipVersion: IpVersion.IPV4 } : undefined
  return {
    subnetIds: card.subnet_ids,
    securityGroupIds: card.security_group_ids,
    primaryV4AddressSpec:
      card.ipv4 === false ? undefined : { oneToOneNatSpec, dnsRecordSpecs: records(card.ipv4_dns_records) },
    primaryV6AddressSpec: card.ipv6 ? { dnsRecordSpecs: records(card.ipv6_dns_records) } : undefined,
  }
}

function interfaceFromWire(card: NetworkInterfaceSpec): NetworkInterface {
  const records = (address?: NodeAddressSpec) =>
    address?.dnsRecordSpecs.map(({ fqdn, dnsZoneId, ttl, ptr }) => ({ fqdn, dns_zone_id: dnsZoneId, ttl, ptr }))
  return canonicalInterface({
    subnet_ids: card.subnetIds,
    security_group_ids: card.securityGroupIds,
    nat: card.primaryV4AddressSpec?.oneToOneNatSpec !== undefined,
    ipv4: card.primaryV4AddressSpec !== undefined,
    ipv6: card.primaryV6AddressSpec !== undefined,
    ipv4_dns_records: records(card.primaryV4AddressSpec),
    ipv6_dns_records: records(card.primaryV6AddressSpec),
  })
}

/** Templates go as they were written. `live` is the template that this one follows, whose reserved metadata is kept. */
export function templateToWire(
  template: NodeGroupSpec['instance_template'],
  live?: NodeTemplate,
): DeepPartial<NodeTemplate> {
  const { resources, boot_disk: disk, gpu_settings: gpu, placement_policy: placement } = template
  const bytes = (gib = 0): number => Math.round(gib * GIB)
  const typed = (type: number | undefined) => (type === undefined ? undefined : { type })
  const reserved = Object.entries(live?.metadata ?? {}).filter(([key]) => key === RESERVED_METADATA_KEY)
  return {
    name: template.name,
    labels: template.labels,
    metadata: { ...template.metadata, ...Object.fromEntries(reserved) },
    platformId: template.platform_id,
    reservedInstancePoolId: template.reserved_instance_pool_id,
    resourcesSpec: {
      cores: resources?.cores,
      memory: bytes(resources?.memory),
      coreFraction: resources?.core_fraction,
      gpus: resources?.gpus,
    },
    bootDiskSpec: disk && { diskTypeId: disk.type, diskSize: bytes(disk.size) },
    schedulingPolicy: template.scheduling_policy,
    placementPolicy: placement && { placementGroupId: placement.placement_group_id },
    networkInterfaceSpecs: template.network_interface?.map(interfaceToWire),
    networkSettings: typed(numberOf(NetworkType, template.network_acceleration_type)),
    containerRuntimeSettings: typed(numberOf(RuntimeType, template.container_runtime?.type)),
    containerNetworkSettings: template.container_network && { podMtu: template.container_network.pod_mtu },
    gpuSettings: gpu && {
      gpuClusterId: gpu.gpu_cluster_id,
      gpuEnvironment: numberOf(GpuEnvironment, gpu.gpu_environment),
    },
  }
}

export function templateFromWire({ nodeTemplate: template, allocationPolicy }: NodeGroup): JsonObject {
  if (!template) return {}
  const { resourcesSpec: resources, bootDiskSpec: disk, gpuSettings: gpu } = template
  const { [RESERVED_METADATA_KEY]: _reserved, ...metadata } = template.metadata
  // A group made before there were interfaces has its subnets in its locations.
  const legacy = {
    subnet_ids: allocationPolicy?.locations.flatMap(({ subnetId }) => subnetId || []),
    nat: template.v4AddressSpec?.oneToOneNatSpec !== undefined,
  }
  const cards = template.networkInterfaceSpecs.map(interfaceFromWire)
  return {
    name: template.name,
    labels: template.labels,
    metadata,
    platform_id: template.platformId,
    reserved_instance_pool_id: template.reservedInstancePoolId,
    resources: resources && {
      cores: resources.cores,
      memory: resources.memory / GIB,
      core_fraction: resources.coreFraction || 100,
      gpus: resources.gpus,
    },
    boot_disk: disk && { type: disk.diskTypeId, size: disk.diskSize / GIB },
    scheduling_policy: { preemptible: template.schedulingPolicy?.preemptible ?? false },
    placement_policy: { placement_group_id: template.placementPolicy?.placementGroupId },
    network_interface: cards.length > 0 ? cards : [canonicalInterface(legacy)],
    network_acceleration_type: lowerWordOf(NetworkType, template.networkSettings?.type) ?? 'standard',
    container_runtime: { type: lowerWordOf(RuntimeType, template.containerRuntimeSettings?.type) },
    container_network: { pod_mtu: template.containerNetworkSettings?.podMtu || undefined },
    gpu_settings: {
      gpu_cluster_id: gpu?.gpuClusterId,
      gpu_environment: lowerWordOf(GpuEnvironment, gpu?.gpuEnvironment),
    },
  }
}
