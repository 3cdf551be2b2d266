import { stringify } from 'yaml'
import type { CrossplaneMapping, KubeVelaMapping } from '@/lib/core/formats'
import { type Spec, withoutPaths } from '@/lib/core/json'
import { shapeOf } from '@/lib/core/shape'
import { KUBEVELA_GROUP } from '../manifests/kubevela'
import { EXTERNAL_NAME } from '../manifests/references'
import { type Exportable, inDialect, ordered, type Written } from './prepare'

/** Quoted for YAML 1.1 too, in which Kubernetes would take `no` or `on` for a boolean. */
const toYaml = (document: unknown): string =>
  stringify(document, {
    compat: 'yaml-1.1',
    lineWidth: 0,
    aliasDuplicateObjects: false,
    blockQuote: false,
    doubleQuotedAsJSON: true,
  })

export function writeResourceFile({ kind, name, account }: Exportable, spec: Spec): Written {
  return {
    text: toYaml({ kind: kind.id, name, account, spec: ordered(shapeOf(kind.schema), spec, {}) }),
    omissions: [],
  }
}

/** `objectName` is unique in the export, as many clusters have a pool of the same name. */
export function writeCrossplane(
  resource: Exportable,
  given: Spec,
  mapping: CrossplaneMapping,
  objectName: string,
): Written {
  const { kind, name, account, cloud } = resource
  const { spec, omissions } = inDialect(kind, given, mapping, 'Crossplane')
  const shape = shapeOf(kind.schema)
  const inner = withoutPaths(spec, mapping.beside)
  const beside = ordered(shape, withoutPaths(spec, Object.keys(inner)), mapping) as Map<string, unknown>
  const document = {
    apiVersion: `${mapping.groups[0]}/v1beta1`,
    kind: mapping.kind,
    metadata: { name: objectName, annotations: { [EXTERNAL_NAME]: cloud?.name ?? name } },
    spec: {
      forProvider: ordered(shape, inner, mapping, true),
      ...Object.fromEntries(beside),
      providerConfigRef: account === undefined ? undefined : { name: account },
    },
  }
  return { text: toYaml(document), omissions }
}

export function writeKubeVela(
  resource: Exportable,
  given: Spec,
  mapping: KubeVelaMapping,
  objectName: string,
): Written {
  const { kind, name, account, cloud } = resource
  const { spec, omissions } = inDialect(kind, given, mapping, 'The component')
  const properties = ordered(shapeOf(kind.schema), spec, mapping) as Map<string, unknown>
  if (account !== undefined) properties.set('providerRef', { name: account })
  if (cloud)
    omissions.push({ path: '', message: 'KubeVela cannot take over what exists. Applying this makes another.' })
  const document = {
    apiVersion: `${KUBEVELA_GROUP}/v1beta1`,
    kind: 'Application',
    metadata: { name: objectName },
    spec: { components: [{ name, type: mapping.type, properties }] },
  }
  return { text: toYaml(document), omissions }
}
