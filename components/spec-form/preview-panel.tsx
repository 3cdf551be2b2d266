import type { ReactNode } from 'react'
import type { Kind, NodePreview } from '@/lib/core/kind'
import { isBlocking, NAME_PATH } from '@/lib/core/problem'
import { fieldAt } from '@/lib/core/shape'
import { schemaProblems } from '@/lib/core/validate'
import { listWords } from '@/lib/core/words'
import { useFormState } from '../form/form-state'
import { inlineValue } from '../ui/value'
import { useLoadedChoices } from './use-loaded-choices'

const MOST_ROWS = 60

/** The nodes that would exist, as the form is typed in. */
export function PreviewPanel({ kind }: { kind: Kind }): ReactNode {
  const { reading, shape } = useFormState()
  const choices = useLoadedChoices()
  // A mask stands in for a stored secret, and need not pass that secret's rules.
  const unmet = [
    ...schemaProblems(kind.schema, reading.spec).filter(({ path }) => !fieldAt(shape, path).secret),
    ...reading.problems.filter(({ severity, path }) => severity === 'error' && path !== NAME_PATH),
  ].filter(isBlocking)
  const labels = [...new Set(unmet.map(({ path }) => fieldAt(shape, path).label).filter(Boolean))]
  const preview = unmet.length === 0 && kind.preview({ name: reading.name || 'NAME', spec: reading.spec, choices })

  return (
    <section aria-label="Preview" className="overflow-hidden rounded-md border bg-panel">
      <div className="space-y-1 p-4">
        <h2 className="eyebrow">Preview</h2>
        <p aria-live="polite" className={preview ? 'font-medium' : 'text-faint text-sm'}>
          {preview ? preview.summary : `The nodes show here after ${listWords(labels, 'and', 4) || 'the problems'}.`}
        </p>
      </div>
      {preview && preview.nodes.length > 0 && <PreviewTable nodes={preview.nodes} total={preview.total} />}
    </section>
  )
}

function PreviewTable({ nodes, total }: { nodes: NodePreview[]; total: number | null }): ReactNode {
  const rows = nodes.slice(0, MOST_ROWS).map((node, position) => ({ node, position }))
  const keys = new Set(['name', 'zone', ...rows.flatMap(({ node }) => Object.keys(node))])
  const columns = [...keys].filter((key) => key === 'name' || rows.some(({ node }) => inlineValue(node[key]) !== ''))
  const more = (total ?? nodes.length) - rows.length
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and a keyboard must be able to scroll it
    <div tabIndex={0} className="max-h-[26rem] overflow-auto border-t bg-page -outline-offset-2">
      <table aria-label="Nodes that will exist" className="w-full whitespace-nowrap text-left">
        <thead className="sticky top-0 bg-page">
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" className="eyebrow h-8 pl-4 last:pr-4">
                {column.replace(/_|(?=[A-Z])/g, ' ')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="font-mono text-soft text-xs">
          {rows.map(({ node, position }) => (
            <tr key={position} className="border-t">
              {columns.map((column) => (
                <td key={column} className="h-8 pl-4 first:text-ink last:pr-4">
                  {node[column] === null ? (
                    <span className="text-faint">not known yet</span>
                  ) : (
                    inlineValue(node[column])
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more > 0 && <p className="border-t px-4 py-2 text-faint text-sm">and {more.toLocaleString('en-US')} more</p>}
    </div>
  )
}
