import { Ban, CircleCheck, CircleHelp, Clock, OctagonAlert, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { NodeReport } from '@/lib/core/kubernetes'
import { Badge } from '../ui/badge'
import { None } from '../ui/facts'

const LOOKS = {
  ready: { tone: 'good', Icon: CircleCheck, word: 'Ready' },
  'not-ready': { tone: 'bad', Icon: OctagonAlert, word: 'Not Ready' },
  joining: { tone: 'busy', Icon: Clock, word: 'Joining' },
  missing: { tone: 'bad', Icon: OctagonAlert, word: 'No Node' },
} as const

/** What Kubernetes alone says of a node. */
export function Readiness({ report }: { report: NodeReport | null }): ReactNode {
  if (!report) return <None />
  const { tone, Icon, word } = LOOKS[report.readiness]
  if (report.outdated) {
    return (
      <Badge>
        <CircleHelp /> Was {word}
      </Badge>
    )
  }
  return (
    <span className="inline-flex flex-wrap gap-1">
      <Badge tone={tone}>
        <Icon /> {word}
      </Badge>
      {report.cordoned && (
        <Badge tone="warn">
          <Ban /> Cordoned
        </Badge>
      )}
      {report.pressures.map((pressure) => (
        <Badge key={pressure} tone="warn">
          <TriangleAlert /> {pressure.replace(/(?<=.)(?=[A-Z][a-z])/, ' ')}
        </Badge>
      ))}
    </span>
  )
}
