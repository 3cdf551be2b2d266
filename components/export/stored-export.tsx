'use client'

import { type ReactNode, useState } from 'react'
import type { ExportFormat } from '@/lib/core/formats'
import type { ExportView } from '@/lib/services/exports/views'
import { useLive } from '../data/use-live'
import { apiPath, type Query } from '../paths'
import { Dialog } from '../ui/dialog'
import { Disclosure } from '../ui/disclosure'
import { ExportPanel } from './export-panel'

/** What the server holds: resources by `ids`, a `cluster` or an `account`, or else a plan under its own route. */
function StoredExport({ route = 'exports', of }: { route?: string; of?: Query }): ReactNode {
  const [format, setFormat] = useState<ExportFormat>('yaml')
  const query = useLive<ExportView>(apiPath(route, { ...of, format }))
  return <ExportPanel {...{ query, format }} onFormat={setFormat} />
}

export function ExportDialog({ title, of, onClose }: { title: string; of: Query; onClose: () => void }): ReactNode {
  return (
    <Dialog wide {...{ title, onClose }}>
      <StoredExport of={of} />
    </Dialog>
  )
}

export function PlanExport({ planId }: { planId: string }): ReactNode {
  return (
    <Disclosure title="As code">
      <StoredExport route={`plans/${planId}/export`} />
    </Disclosure>
  )
}

export function ResourceExport({ id, isCluster }: { id: string; isCluster: boolean }): ReactNode {
  const [withPools, setWithPools] = useState(false)
  return (
    <div className="space-y-3">
      {isCluster && (
        <label className="flex w-fit items-center gap-2 text-sm">
          <input
            type="checkbox"
            className="size-4"
            checked={withPools}
            onChange={({ target }) => setWithPools(target.checked)}
          />
          With its pools
        </label>
      )}
      <StoredExport key={String(withPools)} of={withPools ? { cluster: id } : { ids: id }} />
    </div>
  )
}
