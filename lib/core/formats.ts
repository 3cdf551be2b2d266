import type { Json, Spec } from './json'
import type { Problem } from './problem'

export const EXPORT_FORMATS = ['yaml', 'terraform', 'crossplane', 'kubevela', 'yc'] as const
export type ExportFormat = (typeof EXPORT_FORMATS)[number]

export const FORMAT_LABELS: Record<ExportFormat, string> = {
  yaml: 'Nodeyard YAML',
  terraform: 'Terraform',
  crossplane: 'Crossplane',
  kubevela: 'KubeVela',
  yc: 'yc command',
}

/** The output of `terraform show -json` holds more than its files set, so the two are told apart. */
export const SOURCE_FORMATS = [...EXPORT_FORMATS, 'terraform-json'] as const
export type SourceFormat = (typeof SOURCE_FORMATS)[number]

/** The paths that a tool's files set when they were last applied. One that they no longer set is then removed. */
export type Declared = { format: SourceFormat; paths: string[] }

/** What applying a file's plan records about the resource, beside its spec. */
export type FileRecord = { declared?: Declared; protect?: boolean }

/** How the cloud knows a resource that exists. */
export type CloudIdentity = { name: string; id: string; clusterId: string | null }

/** A deprecated argument that is only another way to set a field. Both paths are in the tool's names. */
export interface OlderSpelling {
  older: string
  newer: string
  /** The newer one is a list, and the older one's value is its only entry. */
  isEntry?: boolean
  /** Whether this value asks for nothing more than leaving the argument out does. */
  saysNothing?(value: string): boolean
  /** Whether the two can both hold. Unset: when the newer one is the same value, or lists it. */
  agrees?(older: string, newer: string): boolean
}

/** Where a tool's arguments differ from the spec's. A path has `*` for the items of a list. */
export interface Dialect {
  /** The tool writes `node_config` for `nodeConfig`. */
  snakeCase?: boolean
  /** The tool's names for a field. All are read, and the first is written. */
  renamed?: Record<string, string[]>
  olderSpellings?: OlderSpelling[]
  /** Fields that the tool has no argument for. */
  absent?: string[]
  /** Fields that the tool has no argument for, but that are read where a file gives them all the same. */
  unwritten?: string[]
  /** Values that a cloud reports, but that the tool would refuse or take for a change. Each with that reason. */
  excluded?(spec: Spec): { path: string; message: string }[]
  /**
   * The tool's arguments that the spec lacks, as words, by the path of their block. They tell an argument that cannot
   * be honoured from a misspelt one. `name=value` gives a value that is the same as leaving it out.
   */
  unsupported?: Record<string, string>
  /** Arguments that only steer the tool, and say nothing of the resource. */
  steering?: string[]
  /** What the tool gives a new resource, by path, where Nodeyard would give it something else. */
  defaults?(spec: Spec): Spec
  /** What a field that cannot be cleared goes back to when the files no longer set it, by path. */
  resets?: Spec
  /** Turns the tool's forms of values into the spec's. */
  read?(spec: Spec): Spec
  /** Turns values into the forms that the tool wants. The spec may be half filled. */
  write?(spec: Spec): Spec
  /** What an import should be told, beyond the kind's own rules. */
  review?(spec: Spec): Problem[]
  /** What the tool lets go unsaid, and a new resource needs. */
  askIfNew?(spec: Spec): Problem[]
}

export interface TerraformMapping extends Dialect {
  /** A resource type, or a test of whether a module call with this source and these inputs stands for the kind. */
  type: string | ((source: string, inputs: string[]) => boolean)
  /** The registry address of the resource's provider, or the path at which the export expects the module. */
  source: string
  /** The argument of the provider's block that says where the resource goes: see `AccountPlace`. */
  placeArgument?: string
  /** The arguments that the resource takes from its provider's block unless it sets them, each with its name there. */
  inherits?(written: Spec): Record<string, string>
  /** The arguments that give the name. All are read, and the first is written. */
  names: string[]
  /** The name is optional, and the block's label stands in for it. */
  labelIsName?: boolean
  /** Why this resource cannot be written as that type at all. */
  unwritable?(spec: Spec): string | undefined
  /** Left out where Terraform cannot import the resource. */
  importId?(cloud: CloudIdentity): string
  /** Arguments that Terraform cannot read back, and would replace or rebuild an imported resource over. */
  unreadable?(spec: Spec): string[]
  /** A state holds every attribute, set or not. This leaves out those that were only filled in. */
  fromState?(spec: Spec): Spec
}

/** A field that Crossplane fills from another document, through `…Ref` or `…Selector` beside it. */
export interface CrossplaneLink {
  path: string
  /** The first label of the API group, and the kind. */
  target: { service: string; kind: string }
  /** The values that a match gives, by path. */
  fill(match: { name: string; forProvider: Spec; atProvider: Spec }): Record<string, Json | undefined>
}

export interface CrossplaneMapping extends Dialect {
  /** All are read, and the first is written. */
  groups: string[]
  kind: string
  /** Fields that stand beside `forProvider`. */
  beside: string[]
  links?: CrossplaneLink[]
  /** The field of a ProviderConfig that says where the resource goes. */
  placeField?: string
}

export interface KubeVelaMapping extends Dialect {
  /** The component's type. */
  type: string
}

/** A flag without its dashes. A switch that stands alone has no value. */
export type Flag = { name: string; value?: string }

export interface CommandMapping extends Pick<Dialect, 'askIfNew' | 'defaults'> {
  /** The flags that say where the resource goes: by the id that an account holds, or by names that it does not. */
  placeFlags: { id: string; names: string[] }
  /** The commands that say so for all later ones, up to the id or the name. */
  placeCommands: { id: string; names: string[] }
  /** The program and its subcommands, each with the spellings that are read. The first is written. */
  words: string[][]
  /** The flags that take no value. */
  switches: string[]
  flags: string[]
  /** Adds one of `flags` to the spec. A value that it cannot take apart is set as it came, for the schema to refuse. */
  read(spec: Spec, flag: Flag): { path: string; value: Json; errors?: string[] }[]
  /** Flags that say nothing about the resource, each with the reason why it is not used. */
  unused: Record<string, string>
  write(spec: Spec): Flag[]
}

/** The project, region or folder by which files choose among a provider's accounts. */
export interface AccountPlace {
  /** Such as "project". */
  word: string
  /** `settings` have their secrets open. */
  ofAccount(settings: Spec): Json | undefined
  /** Where the spec itself says that it goes, which beats a provider's block. */
  ofSpec?(spec: Spec): Json | undefined
  /** The field that takes a new resource there, where the account does not decide that. */
  path?: string
  /** An account reaches every such place, and its own is only the usual one. */
  reachesAll?: boolean
}

/** How a kind is written in other tools. Every kind can be written in Nodeyard's own YAML. */
export interface KindFormats {
  place?: AccountPlace
  terraform?: TerraformMapping
  crossplane?: CrossplaneMapping
  kubevela?: KubeVelaMapping
  yc?: CommandMapping
}

/** Where a format describes the whole of a resource, so that what is taken out of the files is removed from it. */
export function declarativeDialect({ formats }: { formats?: KindFormats }, format: SourceFormat): Dialect | undefined {
  if (format === 'crossplane') return formats?.crossplane
  return format === 'terraform' || format === 'terraform-json' ? formats?.terraform : undefined
}

export function formatsOf(kind: { formats?: KindFormats }): ExportFormat[] {
  return EXPORT_FORMATS.filter((format) => format === 'yaml' || kind.formats?.[format])
}
