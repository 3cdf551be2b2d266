import * as z from 'zod'
import { field, refuse, text } from '@/lib/core/field'
import { rangeProblems } from '@/lib/core/ranges'
import { upperCase } from '@/lib/core/values'
import { clusterNetworkFields } from './cluster-network-fields'
import { rangesOf } from './cluster-ranges'
import { GROUPS } from './groups'
import { LIFECYCLE, lifecycleFields } from './lifecycle'
import { locationName, projectId, zoneName } from './names'
import { checkZones } from './pool-schema'
import { nodesPerZone } from './size-fields'
import { acceptScopes, computeName, resourceLabels, scopes, serviceAccount, version } from './values'

const firstPool = { group: GROUPS.firstPool, writeOnly: true } as const

const firstNodes = z.strictObject({
  machineType: field(computeName.optional(), {
    label: 'Machine type',
    help: 'The size of each node of default-pool.',
    placeholder: 'e2-medium',
    choices: { catalog: 'machineTypes', given: ['location', 'nodeLocations'] },
  }),
  diskSizeGb: field(z.int().min(10).max(65536).optional(), {
    label: 'Boot disk size',
    help: 'The disk of each node of default-pool.',
    unit: 'GB',
    placeholder: '100',
  }),
  serviceAccount: field(serviceAccount.optional(), {
    label: 'Service account',
    help: 'The identity of the nodes of default-pool.',
    placeholder: 'default',
    choices: { catalog: 'serviceAccounts' },
  }),
  oauthScopes: field(scopes.optional(), {
    label: 'Access scopes',
    help: 'The Google APIs that those nodes may call. Unset: enough to pull images and write logs and metrics.',
    unordered: true,
    accept: acceptScopes,
    choices: { catalog: 'scopes' },
  }),
})

const fields = z.strictObject({
  location: field(locationName, {
    group: GROUPS.placement,
    label: 'Location',
    help: 'A region gives a control plane in three zones. A zone gives a single one, which is down during upgrades.',
    common: true,
    choices: { catalog: 'locations' },
  }),
  project: field(projectId.optional(), {
    group: GROUPS.placement,
    label: 'Project',
    help: "The project of the cluster. It must be the account's.",
    fileOnly: true,
  }),
  nodeLocations: field(z.array(zoneName).optional(), {
    group: GROUPS.placement,
    label: 'Zones',
    help: 'Where pools put their nodes unless they say otherwise. For a zonal cluster, the zones beside its own.',
    unordered: true,
    choices: { catalog: 'zones', given: ['location'] },
  }),
  description: field(z.string().max(256).optional(), {
    group: GROUPS.placement,
    label: 'Description',
    help: 'What the cluster is for.',
  }),
  resourceLabels: field(resourceLabels.optional(), {
    group: GROUPS.placement,
    effect: 'in-place',
    label: 'Resource labels',
    help: "Google Cloud labels, as they show in billing. A pool's clusterSelector matches these.",
  }),
  minMasterVersion: field(version.optional(), {
    group: GROUPS.upgrades,
    effect: 'in-place',
    label: 'Control plane version',
    help: 'The oldest version to run. Raising it upgrades the control plane, and GKE also upgrades it by itself.',
    common: true,
    placeholder: "GKE's default",
    filled: true,
    choices: { catalog: 'masterVersions', given: ['location', 'releaseChannel.channel'] },
  }),
  releaseChannel: field(
    z
      .strictObject({
        channel: field(z.enum(['RAPID', 'REGULAR', 'STABLE', 'EXTENDED', 'UNSPECIFIED']), {
          label: 'Release channel',
          help: 'How soon the cluster gets new versions. UNSPECIFIED is no channel, which lets pools pin a version.',
          common: true,
          default: 'REGULAR',
          filled: true,
          accept: upperCase,
        }),
      })
      .optional(),
    { group: GROUPS.upgrades, effect: 'in-place', label: 'Releases', help: 'The pace of automatic upgrades.' },
  ),
  initialNodeCount: field(nodesPerZone.min(1).optional(), {
    ...firstPool,
    label: 'Nodes per zone',
    help: 'The size of default-pool, which GKE creates with the cluster. Afterwards, change the pool itself.',
    common: true,
    default: 1,
  }),
  nodeConfig: field(firstNodes.optional(), { ...firstPool, label: 'Nodes', help: 'The nodes of default-pool.' }),
  removeDefaultNodePool: field(z.boolean().optional(), {
    ...firstPool,
    label: 'Remove the first pool',
    help: 'Deletes default-pool once the cluster is up, so that it has only the pools that you add.',
  }),
  ...clusterNetworkFields,
  workloadIdentityConfig: field(
    z
      .strictObject({
        workloadPool: field(text(/^\S+\.svc\.id\.goog$/, 'Must be PROJECT.svc.id.goog.').optional(), {
          label: 'Workload Identity pool',
          help: 'Lets Kubernetes service accounts act as Google identities.',
          choices: { catalog: 'workloadPools' },
        }),
      })
      .optional(),
    { group: GROUPS.security, effect: 'in-place', label: 'Workload Identity', help: 'Identities for pods.' },
  ),
  deletionProtection: field(z.boolean().optional(), {
    group: LIFECYCLE,
    effect: 'in-place',
    local: true,
    label: 'Deletion protection',
    help: 'Nodeyard refuses to delete the cluster until this is turned off. It is on for adopted clusters too.',
    default: true,
  }),
  ...lifecycleFields,
})

export type ClusterSpec = z.infer<typeof fields>

function checkCluster(spec: ClusterSpec, context: z.RefinementCtx): void {
  checkZones(spec.nodeLocations ?? [], spec.location, context)
  for (const { path, message } of rangeProblems(rangesOf(spec))) refuse(context, path, message)
}

/** Clusters are never replaced, so what GKE cannot change is refused. */
export const clusterSchema = field(fields.superRefine(checkCluster), { label: '', help: '', effect: 'refused' })
