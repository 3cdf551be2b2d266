import { demand, invalid } from './errors'
import { groupUrl, keptMembers, memberName, retireMembers } from './groups'
import type { PlacedGroup } from './machines'
import type { Request } from './route'
import { type Cloud, COMPUTE_URL, type ComputeOperationRow, type Member, savePool } from './state'

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/

export function computeOperationView(cloud: Cloud, { endsAt, zone, ...operation }: ComputeOperationRow): object {
  const status = endsAt <= cloud.now ? 'DONE' : 'RUNNING'
  return { kind: 'compute#operation', ...operation, zone: `${COMPUTE_URL}/zones/${zone}`, status }
}

function chosenMembers({ group }: PlacedGroup, body: unknown): Member[] {
  const { instances, ...unknown } = body as { instances?: string[] }
  demand(Object.keys(unknown).length === 0, `Invalid JSON payload received. Unknown name "${Object.keys(unknown)[0]}".`)
  demand(Array.isArray(instances) && instances.length > 0, "Required field 'instances' not specified.")
  return (instances ?? []).map((url) => {
    const isNamed = (member: Member): boolean =>
      url.endsWith(`zones/${group.zone}/instances/${memberName(group, member)}`)
    const member = keptMembers(group).find(isNamed)
    if (!member) throw invalid(`Invalid value for field 'instances': '${url}' is not a member of the group.`)
    return member
  })
}

/** The operation ends once the action has been scheduled, long before the machines are done. */
export function actOnMachines(request: Request, placed: PlacedGroup, action: 'recreate' | 'delete'): object {
  const { cloud } = request
  const { now, operationMs } = cloud
  const requestId = request.query.get('requestId') ?? undefined
  demand(!requestId || UUID.test(requestId), "Invalid value for field 'requestId': must be a UUID.")
  const earlier = requestId && cloud.computeOperations.values().find((row) => row.clientOperationId === requestId)
  if (earlier) return computeOperationView(cloud, earlier)

  const members = chosenMembers(placed, request.body)
  const failed = cloud.settings().stockOut.includes(placed.group.zone) || undefined
  if (action === 'delete') retireMembers(members, now, now + operationMs)
  for (const member of action === 'recreate' ? members : []) {
    Object.assign(member, { bornAt: now, readyAt: now + operationMs, recreated: true, sick: undefined, failed })
  }
  savePool(cloud, placed.pool)
  const operation = {
    name: `operation-${now}-${cloud.newId()}`,
    zone: placed.group.zone,
    operationType: `compute.instanceGroupManagers.${action}Instances`,
    targetLink: groupUrl(placed.group),
    clientOperationId: requestId,
    endsAt: now + operationMs / 10,
  }
  return computeOperationView(cloud, cloud.computeOperations.set(operation.name, operation))
}
