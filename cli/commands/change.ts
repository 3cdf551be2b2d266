import { type Command, InvalidArgumentError } from 'commander'
import type { NodeView } from '@/lib/services/nodes/views'
import type { PlanView } from '@/lib/services/plans/views'
import { getAll, post } from '../client/api'
import { type ApplyFlags, applyOnePlan, withApplyFlags } from '../client/apply'
import { type PickFlags, pickLeftoverOwner, pickResource, withPickFlags } from '../client/pick'

type Flags = PickFlags & ApplyFlags

function size(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.')
  return Number(text)
}

async function nodeIds(resourceId: string, names: string[]): Promise<string[]> {
  const { items } = names.length > 0 ? await getAll<NodeView>('/nodes', { pool: resourceId }) : { items: [] }
  return names.map((name) => {
    const node = items.find((item) => [item.name, item.id, item.cloudId].includes(name))
    if (!node) throw new Error(`It has no node named ${name}.`)
    return node.id
  })
}

/** The commands that plan a change to one resource, ask, and apply it. */
export function addChangeCommands(program: Command): void {
  const command = (name: string, description: string): Command =>
    withApplyFlags(withPickFlags(program.command(name).description(description))).argument('<name>', 'a name or id')
  const change = async (id: string, what: string, body: object, flags: Flags): Promise<void> =>
    applyOnePlan(await post<PlanView>(`/resources/${id}/plans/${what}`, body), flags)

  command('scale', "set a pool's size")
    .argument('<size>', 'nodes for each zone on GKE, and in all elsewhere', size)
    .action(async (name: string, wanted: number, flags: Flags) =>
      change((await pickResource(name, flags, 'pool')).id, 'scale', { size: wanted }, flags),
    )

  command('delete', 'delete a cluster, pool or instance').action(async (name: string, flags: Flags) =>
    change((await pickResource(name, flags)).id, 'delete', {}, flags),
  )

  command('clean-up', 'delete what a resource left behind').action(async (name: string, flags: Flags) =>
    change((await pickLeftoverOwner(name, flags)).id, 'clean-up', {}, flags),
  )

  command('do', 'run a verb, such as a reboot, on a resource or some of its nodes')
    .argument('<verb>', 'one that "get kinds" lists')
    .argument('[nodes...]', 'names or ids')
    .action(async (name: string, verb: string, nodes: string[], flags: Flags) => {
      const { id } = await pickResource(name, flags)
      await change(id, 'verb', { verb, nodes: await nodeIds(id, nodes) }, flags)
    })
}
