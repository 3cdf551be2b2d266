import type { ReactNode } from 'react'
import type { ResourceView } from '@/lib/services/resources/views'
import { Badge } from '../ui/badge'

export function ResourceMarks({ resource }: { resource: ResourceView & { protected?: boolean } }): ReactNode {
  const { managed, drifted, phase } = resource
  return (
    <>
      {!managed && phase !== 'gone' && (
        <Badge title="Nodeyard only watches it, until someone adopts it.">Observed</Badge>
      )}
      {resource.protected && <Badge title="Nodeyard neither deletes nor replaces it.">Protected</Badge>}
      {drifted && (
        <Badge tone="warn" title="It was changed outside Nodeyard.">
          Drifted
        </Badge>
      )}
    </>
  )
}
