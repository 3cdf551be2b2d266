export interface InventoryNode {
  /** Unique, for when nothing else tells two nodes apart. */
  id: string
  name: string
  account: string
  cluster: string | null
  pool: string | null
  zone: string | null
  privateIps: string[]
  publicIps: string[]
  variables: Record<string, string>
}

/** What is kept of a node until every name is known. */
interface Host {
  id: string
  account: string
  name: string
  variables: string
}

interface Group {
  name: string
  children: Map<string, Group>
  hosts: Host[]
}

const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`

/** A JSON string is a YAML one, once the characters that YAML takes for line ends or forbids are escaped. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped)
}

/** Ansible would run `{{ … }}` in a value as a template, and one that starts with `#jinja2:` picks its own brackets. */
const value = (text: string): string => (/\{[{%#]|^#jinja2/.test(text) ? `!unsafe ${quoted(text)}` : quoted(text))

/** Ansible reads `:22` in a host's name as a port, and `[1:3]` as a range. */
const hostName = (name: string): string => name.replace(/[^\w.-]|^-/g, '_')

/** Nodes that share a name get their account's added, and then their id. */
function nameApart(hosts: Host[]): void {
  for (const key of ['account', 'id'] as const) {
    const uses = new Map<string, number>()
    for (const { name } of hosts) uses.set(name, (uses.get(name) ?? 0) + 1)
    if (uses.size === hosts.length) return
    for (const host of hosts) if (uses.get(host.name) !== 1) host.name += `_${hostName(host[key])}`
  }
}

function variablesOf({ privateIps, publicIps, zone, variables }: InventoryNode): string {
  const addresses = [...privateIps, ...publicIps]
  const all = {
    ...variables,
    ansible_host: addresses.find((address) => !address.includes(':')) ?? addresses[0],
    nodeyard_private_ip: privateIps[0],
    nodeyard_public_ip: publicIps[0],
    nodeyard_zone: zone,
  }
  const pairs: string[] = []
  for (const [key, text] of Object.entries(all))
    if (typeof text === 'string') pairs.push(`${quoted(key)}: ${value(text)}`)
  return pairs.join(', ')
}

/** A YAML inventory in pieces, with groups named `account_A`, `cluster_A_C` and `pool_A_C_P`, each inside the one before. */
export async function ansibleInventory(
  nodes: Iterable<InventoryNode> | AsyncIterable<InventoryNode>,
): Promise<Generator<string>> {
  const all: Group = { name: 'all', children: new Map(), hosts: [] }
  const taken = new Set<string>()
  function childOf(parent: Group, level: string, path: string[]): Group {
    const key = `${level} ${path.at(-1)}`
    let group = parent.children.get(key)
    if (group) return group
    const wanted = [level, ...path].join('_').replace(/\W/g, '_')
    let name = wanted
    for (let number = 2; taken.has(name); number++) name = `${wanted}_${number}`
    taken.add(name)
    group = { name, children: new Map(), hosts: [] }
    parent.children.set(key, group)
    return group
  }

  const hosts = new Map<string, Host>()
  for await (const node of nodes) {
    // It has moved to another pool since its first was read.
    if (hosts.has(node.id)) continue
    let group = all
    const path: string[] = []
    for (const level of ['account', 'cluster', 'pool'] as const) {
      const name = node[level]
      if (name === null) continue
      path.push(name)
      group = childOf(group, level, path)
    }
    const host = { id: node.id, account: node.account, name: hostName(node.name), variables: variablesOf(node) }
    hosts.set(host.id, host)
    group.hosts.push(host)
  }
  nameApart([...hosts.values()])
  return piecesOf(all, '')
}

function* piecesOf({ name, children, hosts }: Group, indent: string): Generator<string> {
  const inner = `${indent}    `
  const lines = hosts.map((host) => `${inner}${quoted(host.name)}: {${host.variables}}\n`)
  const heading = (title: string, size: number): string => (size > 0 ? `${indent}  ${title}:\n` : '')
  yield `${indent}${name}:\n${heading('hosts', hosts.length)}${lines.join('')}${heading('children', children.size)}`
  for (const child of children.values()) yield* piecesOf(child, inner)
}
