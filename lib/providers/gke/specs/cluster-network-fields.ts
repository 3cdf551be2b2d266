import * as z from 'zod'
import { field, refuse } from '@/lib/core/field'
import type { Json } from '@/lib/core/json'
import { cidr } from '@/lib/core/values'
import { GROUPS } from './groups'
import { cidrOrSize, computeName, sameRange } from './values'

const group = GROUPS.network

const networkName = z.string().regex(/^(projects\/[-a-z0-9.:/]+\/)?[a-z][-a-z0-9]*$/, 'Must be a name or a full path.')

/** Terraform's `self_link` is the same path behind a host. */
const dropHost = (value: Json): Json =>
  typeof value === 'string' ? value.replace(/^https:\/\/[^/]+\/compute\/[^/]+\//, '') : value

const ipAllocationPolicy = z.strictObject({
  clusterIpv4CidrBlock: field(cidrOrSize(8, 24).optional(), {
    label: 'Pod addresses',
    help: 'The range that pods take their addresses from, or only its size, such as /14.',
    same: sameRange,
    placeholder: 'Chosen by GKE',
  }),
  servicesIpv4CidrBlock: field(cidrOrSize(16, 28).optional(), {
    label: 'Service addresses',
    help: 'The range that Services take their addresses from, or only its size, such as /20.',
    same: sameRange,
    placeholder: 'Chosen by GKE',
  }),
  clusterSecondaryRangeName: field(computeName.optional(), {
    label: 'Pod range name',
    help: 'A secondary range that the subnet already has, in place of new pod addresses.',
  }),
  servicesSecondaryRangeName: field(computeName.optional(), {
    label: 'Service range name',
    help: 'A secondary range that the subnet already has, in place of new Service addresses.',
  }),
})

const privateClusterConfig = z
  .strictObject({
    enablePrivateNodes: field(z.boolean().optional(), {
      label: 'Private nodes',
      help: 'Nodes get no public address, and need Cloud NAT to reach the internet.',
    }),
    enablePrivateEndpoint: field(z.boolean().optional(), {
      label: 'Private endpoint only',
      help: 'The Kubernetes API can be reached only from inside the network.',
    }),
    masterIpv4CidrBlock: field(cidr(28, 28).optional(), {
      label: 'Control plane addresses',
      help: 'A /28 for the control plane, which overlaps nothing else in the network.',
      placeholder: '172.16.0.0/28',
    }),
  })
  .superRefine((config, context) => {
    if (config.enablePrivateEndpoint && !config.enablePrivateNodes) {
      refuse(context, 'enablePrivateEndpoint', 'A private endpoint needs private nodes.')
    }
  })

const authorisedNetwork = z.strictObject({
  cidrBlock: field(cidr(), { label: 'Range', help: 'Addresses that may reach the Kubernetes API.' }),
  displayName: field(z.string().max(63).optional(), { label: 'Name', help: 'What the range is.' }),
})

export const clusterNetworkFields = {
  network: field(networkName.optional(), {
    group,
    label: 'Network',
    help: 'The VPC network of the nodes.',
    placeholder: 'default',
    accept: dropHost,
    choices: { catalog: 'networks', previewed: true },
  }),
  subnetwork: field(networkName.optional(), {
    group,
    label: 'Subnet',
    help: "The subnet that nodes take their addresses from, in the cluster's region.",
    placeholder: "The network's subnet in the region",
    accept: dropHost,
    choices: { catalog: 'subnetworks', given: ['location', 'network'] },
  }),
  ipAllocationPolicy: field(ipAllocationPolicy.optional(), {
    group,
    label: 'Pod and Service ranges',
    help: 'New clusters are VPC-native: pods and Services use secondary ranges of the subnet.',
  }),
  defaultMaxPodsPerNode: field(z.int().min(8).max(256).optional(), {
    group,
    label: 'Pods per node',
    help: 'The most pods on one node, for pools that do not say.',
    placeholder: '110',
  }),
  privateClusterConfig: field(privateClusterConfig.optional(), {
    group,
    label: 'Private cluster',
    help: 'Keeps nodes, and optionally the control plane, off the internet.',
  }),
  masterAuthorizedNetworksConfig: field(
    z
      .strictObject({
        cidrBlocks: field(z.array(authorisedNetwork).max(100).optional(), {
          label: 'Authorised networks',
          help: 'Only these ranges may reach the Kubernetes API. With none listed, any address may try.',
          unordered: true,
        }),
      })
      .optional(),
    { group: GROUPS.security, effect: 'in-place', label: 'API access', help: 'Who can reach the control plane.' },
  ),
}
