import type { NodeSelectorTerm, Toleration } from '@/lib/core/scheduling/placement'
import type { PodResources, ResourceList } from './requests'

type AtScheduling<Rule> = { requiredDuringSchedulingIgnoredDuringExecution?: Rule }

interface Container {
  name: string
  restartPolicy?: string
  resources?: { requests?: ResourceList }
  ports?: { hostPort?: number }[]
}

/** What we read of a Pod. */
export interface PodObject extends PodResources {
  metadata: {
    name: string
    namespace: string
    uid: string
    creationTimestamp?: string
    deletionTimestamp?: string
    deletionGracePeriodSeconds?: number
    labels?: Record<string, string>
    annotations?: Record<string, string>
    ownerReferences?: { kind: string; name: string; controller?: boolean }[]
  }
  spec: Pick<PodResources['spec'], 'resources' | 'overhead'> & {
    nodeName?: string
    containers?: Container[]
    initContainers?: Container[]
    volumes?: { emptyDir?: object; persistentVolumeClaim?: object; ephemeral?: object }[]
    nodeSelector?: Record<string, string>
    tolerations?: Toleration[]
    affinity?: {
      nodeAffinity?: AtScheduling<{ nodeSelectorTerms: NodeSelectorTerm[] }>
      podAffinity?: AtScheduling<object[]>
      podAntiAffinity?: AtScheduling<object[]>
    }
    topologySpreadConstraints?: { whenUnsatisfiable: string }[]
    resourceClaims?: object[]
    schedulerName?: string
  }
  status?: Omit<NonNullable<PodResources['status']>, 'conditions'> & {
    phase?: string
    conditions?: { type: string; status: string; reason?: string; message?: string; lastTransitionTime?: string }[]
  }
}

export const UNFINISHED_PODS = 'status.phase!=Succeeded,status.phase!=Failed'

export const FINISHED_PODS = 'status.phase!=Pending,status.phase!=Running'

export const controllerOf = ({ metadata }: PodObject): { kind: string; name: string } | undefined =>
  metadata.ownerReferences?.find(({ controller }) => controller)

/** Static pods and those of DaemonSets, which no drain moves. */
export const belongsToNode = (pod: PodObject): boolean =>
  pod.metadata.annotations?.['kubernetes.io/config.mirror'] !== undefined || controllerOf(pod)?.kind === 'DaemonSet'
