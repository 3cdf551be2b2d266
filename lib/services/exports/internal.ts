import { inArray } from 'drizzle-orm'
import { database } from '@/db/client'
import { type Resource, resources } from '@/db/schema'
import { type CloudIdentity, EXPORT_FORMATS, type ExportFormat, formatsOf } from '@/lib/core/formats'
import type { Exportable } from '@/lib/formats/export/prepare'
import { writeResources } from '@/lib/formats/export/write'
import type { ExportView } from './views'

/** How the cloud knows each of these rows. One that is gone or still being created has no identity there. */
export async function cloudIdentities(rows: Resource[]): Promise<(row: Resource) => CloudIdentity | undefined> {
  const clusterIds = [...new Set(rows.flatMap((row) => row.clusterId ?? []))]
  const clusters = await database()
    .select({ id: resources.id, cloudId: resources.cloudId })
    .from(resources)
    .where(inArray(resources.id, clusterIds))
  const cloudIds = new Map(clusters.map(({ id, cloudId }) => [id, cloudId]))
  return ({ cloudId, cloudName, clusterId, goneAt }) =>
    cloudId === null || goneAt
      ? undefined
      : { name: cloudName, id: cloudId, clusterId: cloudIds.get(clusterId ?? '') ?? null }
}

export function viewExport(exportables: Exportable[], format: ExportFormat, title?: string): ExportView {
  const { text, extension, written, notes } = writeResources(exportables, format)
  const name = (exportables.length === 1 ? exportables[0]?.name : title) || 'nodeyard'
  const offered = new Set(['yaml', ...exportables.flatMap(({ kind }) => formatsOf(kind))])
  const formats = EXPORT_FORMATS.filter((each) => offered.has(each))
  return { text, formats, fileName: `${name.replace(/[^\w-]/g, '_')}.${extension}`, resources: written, notes }
}
