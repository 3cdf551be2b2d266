import { useMutation } from '@tanstack/react-query'
import { Download, FileOutput } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ResourceDetail } from '@/lib/services/resources/views'
import { download } from '../data/download'
import { apiPath } from '../paths'
import { Button } from '../ui/button'
import { Copyable } from '../ui/copy'
import { Empty } from '../ui/empty'
import { Notice } from '../ui/notice'
import { Section } from '../ui/page'
import { NamedValues, ValueRow, ValueRows } from '../ui/value'

export function ResourceOutputs({
  resource: { id, outputs, parts, secretTargets },
}: {
  resource: ResourceDetail
}): ReactNode {
  const hasOutputs = Object.keys(outputs).length > 0
  const { mutate, error, isPending } = useMutation({
    mutationFn: ({ path, name }: ResourceDetail['secretTargets'][number]) =>
      download(apiPath(`resources/${id}/connection-secret`, { path }), `${name}.yaml`),
  })

  if (!hasOutputs && parts.length + secretTargets.length === 0) {
    return (
      <Empty icon={FileOutput} title="No outputs">
        What the cloud reports beyond the arguments shows here.
      </Empty>
    )
  }
  return (
    <>
      {secretTargets.length > 0 && (
        <Section title="Connection Secrets">
          {error && <Notice tone="bad">{error.message}</Notice>}
          <ValueRows>
            {secretTargets.map((target) => (
              <ValueRow key={target.path} label={`${target.namespace}/${target.name}`} name={target.path}>
                <Button size="small" busy={isPending} onClick={() => mutate(target)}>
                  <Download />
                  Download <span className="sr-only">{target.name}</span>
                </Button>
              </ValueRow>
            ))}
          </ValueRows>
        </Section>
      )}
      {hasOutputs && (
        <Section title="Outputs">
          <NamedValues values={outputs} />
        </Section>
      )}
      {parts.length > 0 && (
        <Section title="Parts" aside="What was made along with it">
          <ValueRows>
            {parts.map(({ cloudId, label, note }) => (
              <ValueRow key={cloudId} label={label}>
                <Copyable text={cloudId} />
                {note && <p className="text-faint">{note}</p>}
              </ValueRow>
            ))}
          </ValueRows>
        </Section>
      )}
    </>
  )
}
