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

interface Group {
  name: string
  children: Map<string, Group>
  hosts: string[]
}

/** A JSON string is a YAML one, once the characters that YAML takes for line ends or forbids are escaped. */
function quoted(text: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped)
}

/** Ansible would run `{{ … }}` in a value as a template, and one that starts with `#jinja2:` picks its own brackets. */
const value = (text: string): string => (/\{[{%#]|^#jinja2/.test(text) ? `!unsafe ${quoted(text)}` : quoted(text))

/** Ansible reads `:22` in a host's name as a port, and `[1:3]` as a range. */
const hostName = (name: string): string => name.replace(/[^\w.-]|^-/g, '_')

/** Nodes that share a name get their account's added, and then their id. */
function hostNames(nodes: InventoryNode[]): string[] {
  let names = nodes.map(({ name }) => hostName(name))
  for (const key of ['account', 'id'] as const) {
    const uses = new Map<string, number>()
    for (const name of names) uses.set(name, (uses.get(name) ?? 0) + 1)
    names = names.map((name, index) => (uses.get(name) === 1 ? name : `${name}_${hostName(nodes[index]?.[key] ?? '')}`))
  }
  return names
}

function variablesOf({ privateIps, publicIps, zone, variables }: InventoryNode): string[] {
  const addresses = [...privateIps, ...publicIps]
  const ours = {
    ansible_host: addresses.find((address) => !address.includes(':')) ?? addresses[0],
    nodeyard_private_ip: privateIps[0],
    nodeyard_public_ip: publicIps[0],
    nodeyard_zone: zone,
  }
  const entries = Object.entries({ ...variables, ...ours })
  return entries.flatMap(([key, text]) => (typeof text === 'string' ? `${quoted(key)}: ${value(text)}` : []))
}

/** A YAML inventory, with groups named `account_A`, `cluster_A_C` and `pool_A_C_P`, each inside the one before. */
export function ansibleInventory(nodes: InventoryNode[]): string {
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

  const names = hostNames(nodes)
  for (const [index, node] of nodes.entries()) {
    let group = all
    const path: string[] = []
    for (const level of ['account', 'cluster', 'pool'] as const) {
      const name = node[level]
      if (name === null) continue
      path.push(name)
      group = childOf(group, level, path)
    }
    group.hosts.push(`${quoted(names[index] ?? '')}: {${variablesOf(node).join(', ')}}`)
  }
  return `${linesOf(all, '').join('\n')}\n`
}

function linesOf({ name, children, hosts }: Group, indent: string): string[] {
  const inner = `${indent}    `
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${indent}  ${title}:`, ...lines] : []
  return [
    `${indent}${name}:`,
    ...section(
      'hosts',
      hosts.map((host) => `${inner}${host}`),
    ),
    ...section(
      'children',
      [...children.values()].flatMap((child) => linesOf(child, inner)),
    ),
  ]
}
