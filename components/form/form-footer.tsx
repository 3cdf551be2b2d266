import type { ReactNode } from 'react'
import { isBlocking, NAME_PATH } from '@/lib/core/problem'
import { fieldAt } from '@/lib/core/shape'
import { count } from '@/lib/core/words'
import { Notice } from '../ui/notice'
import { useFormState } from './form-state'

/** Stays in view, with whatever stops the form from being sent. `children` are its buttons. */
export function FormFooter({ notice, children }: { notice?: ReactNode; children: ReactNode }): ReactNode {
  const { problems, submitted, shape, seek } = useFormState()
  const blocking = submitted ? problems.filter(isBlocking) : []
  return (
    <div className="sticky bottom-0 z-10 order-last -mx-1 space-y-3 border-t bg-page px-1 py-3">
      <div className="max-h-[30vh] space-y-2 overflow-y-auto empty:hidden">
        {notice}
        {blocking.length > 0 && (
          <Notice tone="bad" title={`${count(blocking.length, 'problem')} to fix`}>
            <ul>
              {blocking.map(({ path, message }) => {
                const label = path === NAME_PATH ? 'Name' : fieldAt(shape, path).label
                return (
                  <li key={path + message} className={label ? 'truncate' : undefined}>
                    {label && (
                      <button type="button" className="link mr-1.5 min-h-6" onClick={() => seek(path)}>
                        {label}
                      </button>
                    )}
                    {message}
                  </li>
                )
              })}
            </ul>
          </Notice>
        )}
      </div>
      <div className="flex flex-wrap items-center justify-end gap-2">{children}</div>
    </div>
  )
}
