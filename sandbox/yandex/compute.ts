import { DiskTypeServiceService } from '@yandex-cloud/nodejs-sdk/compute-v1/disk_type_service'
import { InstanceServiceService, ListInstancesResponse } from '@yandex-cloud/nodejs-sdk/compute-v1/instance_service'
import { InstanceGroupServiceService } from '@yandex-cloud/nodejs-sdk/compute-v1/instancegroup/instance_group_service'
import { ReservedInstancePool } from '@yandex-cloud/nodejs-sdk/compute-v1/reserved_instance_pool'
import { ReservedInstancePoolServiceService } from '@yandex-cloud/nodejs-sdk/compute-v1/reserved_instance_pool_service'
import { Zone_Status } from '@yandex-cloud/nodejs-sdk/compute-v1/zone'
import { ZoneServiceService } from '@yandex-cloud/nodejs-sdk/compute-v1/zone_service'
import { type Cloud, machinesNow } from './cloud'
import { DISK_TYPES, FOLDER_ID, RESERVED_POOLS, ZONES } from './fixtures'
import { type Route, route } from './grpc'
import { slotsUsed } from './machines'
import { demandFolder, nameFilter, page } from './requests'
import { byId, found } from './status'
import { instanceIdOf, showInstance } from './views'

export function computeRoutes(cloud: Cloud): Route[] {
  function showPool(pool: (typeof RESERVED_POOLS)[number]): ReservedInstancePool {
    const used = slotsUsed(cloud, pool.id)
    const slotStats = { total: pool.size, used, available: pool.size - used }
    return ReservedInstancePool.fromPartial({ ...pool, folderId: FOLDER_ID, committedSize: pool.size, slotStats })
  }

  return [
    route(InstanceGroupServiceService.listInstances, 'read', (request) => {
      const id = request.instanceGroupId
      const row = found(
        cloud.groups.values().find(({ group }) => group.instanceGroupId === id),
        'Instance group',
        id,
      )
      const [machines, nextPageToken] = page(
        machinesNow(row).filter(({ lost }) => !lost),
        request,
      )
      return { instances: machines.map((machine) => showInstance(row.group, machine)), nextPageToken }
    }),
    route(InstanceServiceService.list, 'read', (request) => {
      demandFolder(request.folderId)
      const matches = nameFilter(request.filter)
      const all = cloud.groups.values().flatMap((row) => machinesNow(row))
      const [machines, nextPageToken] = page(
        all.filter(({ failure, name }) => !failure && matches(name)),
        request,
      )
      const instances = machines.map((machine) => ({
        id: instanceIdOf(machine),
        folderId: FOLDER_ID,
        name: machine.name,
        zoneId: machine.zone,
        labels: machine.labels,
        reservedInstancePoolId: machine.reservedPoolId,
      }))
      return ListInstancesResponse.fromPartial({ instances, nextPageToken })
    }),
    route(ReservedInstancePoolServiceService.get, 'read', ({ reservedInstancePoolId }) =>
      showPool(byId(RESERVED_POOLS, 'Reserved instance pool', reservedInstancePoolId)),
    ),
    route(ReservedInstancePoolServiceService.list, 'read', (request) => {
      demandFolder(request.folderId)
      const [pools, nextPageToken] = page(RESERVED_POOLS, request)
      return { reservedInstancePools: pools.map(showPool), nextPageToken }
    }),
    route(ZoneServiceService.list, 'read', (request) => {
      const [ids, nextPageToken] = page(ZONES, request)
      return { zones: ids.map((id) => ({ id, regionId: 'ru-central1', status: Zone_Status.UP })), nextPageToken }
    }),
    route(DiskTypeServiceService.list, 'read', (request) => {
      const [diskTypes, nextPageToken] = page(DISK_TYPES, request)
      return { diskTypes, nextPageToken }
    }),
  ]
}
