import { CloudError } from './cloud-error'
import type { ImageLibrary, ImageRef, ImageUpload } from './images'
import type { JsonObject, Spec } from './json'
import type { Choice } from './kind'
import type { KindDriver } from './kind-driver'
import type { Listing, Part, ResourceRef } from './observation'
import type { PriceList } from './price'
import type { RequestBudget } from './request-budget'
import type { Step } from './step'
import type { VersionOffer } from './upgrades'
import type { Verifier } from './verification'

export interface Driver {
  /** Calls nothing yet. `settings` passed the provider's account schema, and its secrets are open. */
  connect(settings: Spec, context: DriverContext): Connection
  /** What a call draws on. Follow the vendor's documented quota, and limit the rate nowhere else. */
  budgetOf(call: CloudCall): RequestBudget
}

export interface CloudCall {
  action: string
  write: boolean
  /** Set it where the cloud gives each of its APIs a quota of its own. */
  api?: string
}

export interface DriverContext {
  /** Awaited before every request. It holds the account to its budget, and throws when a write may not be sent. */
  beforeCall(call: CloudCall): Promise<void>
  /** Called before waiting for a read that another caller may send, and so without a `beforeCall` of one's own. */
  beforeSharedRead?(): void
  /** For an account that is one cluster: those of its Nodes' machines, by UUID, that a pool of another account shows. */
  shownElsewhere?(uuids: string[]): Promise<Set<string>>
}

/** One account. It reports facts and offers steps; the engine owns order, retries, waiting and status. */
export interface Connection extends Verifier {
  /** Proves that the credentials work, and says in a sentence what they reach. */
  test(): Promise<string>
  /** The whole account, in as few calls as the API allows. Throws when nothing at all could be read. */
  list(): Promise<Listing>
  /** For a provider that declares `place`: those that the credentials can see. */
  places?(): Promise<Choice[]>
  /** One for each of the provider's kinds, by its id. */
  kinds: Record<string, KindDriver>
  catalog(name: string, given: JsonObject): Promise<Choice[]>
  /** By the `type` that stored plans give them. */
  steps: Record<string, Step>
  /** Takes the `list` of what a kind is billed for. The engine keeps the answer for a day. */
  readPrices?(list: JsonObject): Promise<PriceList>
  /** The `cloudId` of each of these parts that still exists. */
  presentParts?(parts: Part[]): Promise<string[]>
  /** The keys and values of a connection Secret. `sensitive` ones hold credentials, and are for admins alone. */
  connectionDetails?(ref: ResourceRef): Promise<{ data: Record<string, string>; sensitive: boolean }>
  /** How to reach a cluster's Kubernetes API. `null` when the provider offers no way. */
  kubernetesAccess?(cluster: ResourceRef): Promise<KubernetesAccess | null>
  /** Unset where Nodeyard cannot upgrade a cluster. */
  versionOffer?(cluster: ResourceRef): Promise<VersionOffer>
  /** For a provider that declares `images`. */
  listImages?(): Promise<ImageLibrary>
  /** Never overwrites. What is refused or breaks off leaves nothing that could be taken for an image. */
  uploadImage?(upload: ImageUpload): Promise<void>
  /** Refuses an image that is in use. */
  deleteImage?(image: ImageRef): Promise<void>
  /** For a provider that declares `hasConsole`. Takes a node's `cloudId`. */
  readConsole?(nodeId: string): Promise<NodeConsole>
  /** Calls `cue` when the account, or just that resource, may have changed, until the connection is closed. */
  watch?(cue: (ref?: ResourceRef) => void): void
  close(): Promise<void>
}

/** A picture of what a machine's screen shows now, or the reason why there is none. */
export type NodeConsole = { pngBase64: string } | { unavailable: string }

export type KubernetesAccess = {
  server: string
  /** Base64, as in a kubeconfig. Unset where the server's certificate is publicly signed. */
  caData?: string
  tlsServerName?: string
} & ({ token: string } | { certData: string; keyData: string })

/** Looks a catalog up by the name that a field gives. An unknown name is an error, never an empty list. */
export function catalogNamed<Catalog>(catalogs: Record<string, Catalog>, name: string): Catalog {
  const catalog = Object.hasOwn(catalogs, name) ? catalogs[name] : undefined
  if (!catalog) throw new CloudError('invalid', `There is no list of choices named ${name}.`)
  return catalog
}
