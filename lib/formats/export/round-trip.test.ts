import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { formatsOf } from '@/lib/core/formats'
import { withoutPaths } from '@/lib/core/json'
import { prune } from '@/lib/core/merge'
import { leavesOf, shapeOf } from '@/lib/core/shape'
import { TERRAFORM_SETTINGS } from '@/lib/providers/ack/specs/formats-cluster'
import { addonsOf } from '@/lib/providers/ack/specs/network-plugin'
import { kinds } from '@/lib/providers/specs'
import { SECRET, specsOf, trickyText } from '@/test/formats/specs'
import { readResources } from '../read'
import { writeResources } from './write'

const CROSSPLANE_ONLY = /^(deletionPolicy|writeConnectionSecretToRef|publishConnectionDetailsTo)$|(Ref|Selector)$/

/** What Terraform's provider, and so Crossplane's, would refuse or take for a change. */
const OBJECTIONABLE = /^ipAllocationPolicy.\w+Ipv4CidrBlock$|^nodeConfig.(gcfsConfig|gvnic).enabled$/
const NOT_IN_TERRAFORM = new RegExp(`${CROSSPLANE_ONLY.source}|${OBJECTIONABLE.source}`)

const BESIDE_AUTOPILOT =
  /^(enable(Autopilot|Intranode|Shielded)|defaultMax|networkPolicy|removeDefault|addonsConfig.(dns|net|state)|clusterAutoscaling.(ena|res))/

const ACK_SETTINGS = TERRAFORM_SETTINGS.join('|')

/** All that a format may leave out, beside secrets. Anything else has to come back. */
const MAY_LOSE = {
  'gke-node-pool terraform': NOT_IN_TERRAFORM,
  'gke-cluster terraform': new RegExp(`${NOT_IN_TERRAFORM.source}|${BESIDE_AUTOPILOT.source}`),
  'gke-node-pool crossplane': OBJECTIONABLE,
  'gke-cluster crossplane': new RegExp(`${OBJECTIONABLE.source}|${BESIDE_AUTOPILOT.source}`),
  'tke-node-pool terraform': /^(type|native|node_version)$/,
  'tke-cluster terraform': /^(encryption_protection|maintenance_window)$/,
  // The provider refuses instances beside a size or an autoscaler.
  'ack-node-pool terraform': /^(desired_size|instances)$/,
  'libvirt-instances terraform': /^(image|firmware|join(\..+)?)$/,
  'ack-cluster kubevela': new RegExp(
    `^(cluster_spec|upgrade_channel|endpoint_public_access|deletion_protection|key_name|vpc_id|${ACK_SETTINGS})$`,
  ),
  'ack-cluster terraform': new RegExp(
    `^(?!k8s_version|k8s_(pod|service)_cidr|vswitch_ids|cluster_spec|endpoint_public|deletion_prot|new_nat|node_cidr|proxy_mode|upgrade_channel|${ACK_SETTINGS})`,
  ),
  // A comma cannot be escaped in a list.
  'yandex-node-group yc': /dns_records$|labels$|^variables$|metadata$|^node_taints$|^allowed_unsafe_sysctls$/,
}

/** What an import remarks on when it is not set. */
const REMARKED = /^vpc_id$/

/** Inside a flag's properties there are only ids, zones and times. */
const IN_PROPERTIES = /^allocation_policy|network_interface|maintenance_window/
const idOrTricky = ({ path }) => (IN_PROPERTIES.test(path) ? fc.stringMatching(/^[a-z][a-z0-9-]{0,8}$/) : trickyText)

/** Where a format says the same thing in another way. */
function comparable(id, format, spec) {
  const copy = structuredClone(spec)
  if (id === 'tke-node-pool' && format === 'terraform') {
    copy.delete_keep_instance ??= false
    for (const disk of copy.auto_scaling_config?.data_disk ?? []) disk.delete_with_instance ??= true
  }
  if (id === 'yandex-cluster' && format === 'terraform' && !copy.network_implementation?.cilium) {
    delete copy.network_implementation
  }
  if (id === 'gke-cluster' && format === 'terraform' && copy.initialNodeCount === 0) delete copy.initialNodeCount
  if (id === 'ack-cluster' && format === 'terraform') {
    if (copy.network_plugin === 'terway-eniip' || copy.network_policy) copy.addons = addonsOf(copy)
    delete copy.network_plugin
    delete copy.network_policy
  }
  if (id === 'ack-node-pool' && format === 'terraform') {
    for (const disk of copy.data_disks ?? []) Object.assign(disk, { category: 'cloud_essd', size: 40, ...disk })
  }
  if (copy.nodeConfig?.guestAccelerator && format !== 'yaml') {
    copy.nodeConfig.guestAccelerator = copy.nodeConfig.guestAccelerator.filter(({ count }) => count !== 0)
  }
  // Both tools restrict the API by the block's presence alone.
  if (id === 'gke-cluster' && format !== 'yaml') {
    const { enabled, ...networks } = copy.masterAuthorizedNetworksConfig ?? {}
    const isRestricted = enabled || networks.cidrBlocks
    copy.masterAuthorizedNetworksConfig = isRestricted && { gcpPublicCidrsAccessEnabled: false, ...networks }
    copy.masterAuthorizedNetworksConfig ||= undefined
  }
  if (format === 'yc') {
    for (const card of copy.instance_template?.network_interface ?? []) {
      Object.assign(card, { ipv4: card.ipv4 ?? true, ipv6: card.ipv6 ?? false, nat: card.nat ?? false })
      delete card.ipv4_dns_records
      delete card.ipv6_dns_records
    }
  }
  return copy
}

/** What the schema refuses, and `yc` has no words for. */
const isSayable = (spec) =>
  new Set(spec.maintenance_policy?.maintenance_window?.map((window) => 'day' in window)).size < 2 &&
  (spec.instance_template?.network_interface ?? []).every((card) => card.ipv4 !== false || (card.ipv6 && !card.nat))

describe.each(kinds.map((kind) => [kind.id, kind]))('%s', (id, kind) => {
  const shape = shapeOf(kind.schema)
  const secrets = leavesOf(shape).flatMap((leaf) => (leaf.secret ? [leaf.path] : []))

  test.each(formatsOf(kind))('comes back from %s', async (format) => {
    const specs = format === 'yc' ? specsOf(kind, idOrTricky).filter(isSayable) : specsOf(kind)
    const names = trickyText.map((text) => `n${text}e`)
    const property = fc.asyncProperty(specs, names, async (spec, name) => {
      fc.pre(format !== 'terraform' || !kind.formats.terraform.unwritable?.(spec))
      const { text, extension, notes } = writeResources([{ kind, name, account: 'prod', spec }], format)
      const { resources, problems } = await readResources([{ path: `export.${extension}`, text }])

      const lost = notes.map(({ path }) => path).filter((path) => !secrets.includes(path))
      expect(lost.filter((path) => !MAY_LOSE[`${id} ${format}`]?.test(path))).toEqual([])
      expect(text).not.toContain(SECRET)
      expect(problems.filter(({ path }) => !REMARKED.test(path))).toEqual([])
      expect(resources).toMatchObject([{ kind: id, name }])
      const expected = withoutPaths(spec, [...secrets, ...lost.filter((path) => !/\.\d/.test(path))])
      const settled = (given) => prune(shape, comparable(id, format, prune(shape, given)))
      expect(settled(resources[0].spec)).toEqual(settled(expected))
      if (['yaml', 'crossplane', 'kubevela'].includes(format)) expect(resources[0].account).toBe('prod')
    })
    await fc.assert(property, { seed: 10, numRuns: Number(process.env.RUNS ?? 60) })
  })
})
