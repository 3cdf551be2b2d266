import { DiskTypeServiceClient } from '@yandex-cloud/nodejs-sdk/compute-v1/disk_type_service'
import { InstanceServiceClient } from '@yandex-cloud/nodejs-sdk/compute-v1/instance_service'
import { InstanceGroupServiceClient } from '@yandex-cloud/nodejs-sdk/compute-v1/instancegroup/instance_group_service'
import { ReservedInstancePoolServiceClient } from '@yandex-cloud/nodejs-sdk/compute-v1/reserved_instance_pool_service'
import { ZoneServiceClient } from '@yandex-cloud/nodejs-sdk/compute-v1/zone_service'
import { IamTokenServiceClient } from '@yandex-cloud/nodejs-sdk/iam-v1/iam_token_service'
import { ServiceAccountServiceClient } from '@yandex-cloud/nodejs-sdk/iam-v1/service_account_service'
import { ClusterServiceClient } from '@yandex-cloud/nodejs-sdk/k8s-v1/cluster_service'
import { NodeGroupServiceClient } from '@yandex-cloud/nodejs-sdk/k8s-v1/node_group_service'
import { ResourcePresetServiceClient } from '@yandex-cloud/nodejs-sdk/k8s-v1/resource_preset_service'
import { VersionServiceClient } from '@yandex-cloud/nodejs-sdk/k8s-v1/version_service'
import { OperationServiceClient } from '@yandex-cloud/nodejs-sdk/operation/operation_service'
import { NetworkServiceClient } from '@yandex-cloud/nodejs-sdk/vpc-v1/network_service'

/** The generated clients, used directly: the SDK's `Session` looks for a metadata address and sets no deadline. */
export const SERVICES = {
  Cluster: { host: 'mks', Client: ClusterServiceClient },
  NodeGroup: { host: 'mks', Client: NodeGroupServiceClient },
  Version: { host: 'mks', Client: VersionServiceClient },
  ResourcePreset: { host: 'mks', Client: ResourcePresetServiceClient },
  Operation: { host: 'operation', Client: OperationServiceClient },
  Instance: { host: 'compute', Client: InstanceServiceClient },
  InstanceGroup: { host: 'compute', Client: InstanceGroupServiceClient },
  ReservedInstancePool: { host: 'compute', Client: ReservedInstancePoolServiceClient },
  Zone: { host: 'compute', Client: ZoneServiceClient },
  DiskType: { host: 'compute', Client: DiskTypeServiceClient },
  Network: { host: 'vpc', Client: NetworkServiceClient },
  IamToken: { host: 'iam', Client: IamTokenServiceClient },
  ServiceAccount: { host: 'iam', Client: ServiceAccountServiceClient },
}

export type Service = keyof typeof SERVICES
type Methods<S extends Service> = (typeof SERVICES)[S]['Client']['service']
export type Method<S extends Service> = keyof Methods<S> & string

export type RequestOf<S extends Service, M extends Method<S>> = Methods<S>[M] extends {
  requestDeserialize(bytes: Buffer): infer Request
}
  ? Request
  : never

export type ResponseOf<S extends Service, M extends Method<S>> = Methods<S>[M] extends {
  responseDeserialize(bytes: Buffer): infer Response
}
  ? Response
  : never
