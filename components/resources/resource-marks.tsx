import type { ReactNode } from 'react'
import type { ResourceView } from '@/lib/services/resources/views'
import { Badge } from '../ui/badge'

export function ResourceMarks({ resource: { managed, drifted, phase } }: { resource: ResourceView }): ReactNode {
  return (
    <>
      {!managed && phase !== 'gone' && (
        <Badge title="Nodeyard only watches it, until someone adopts it.">Observed</Badge>
      )}
      {drifted && (
        <Badge tone="warn" title="It was changed outside Nodeyard.">
          Drifted
        </Badge>
      )}
    </>
  )
}
