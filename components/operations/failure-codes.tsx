import type { ReactNode } from 'react'
import { Copyable } from '../ui/copy'

/** What a cloud's support will ask for. */
export function FailureCodes({
  failure: { code, requestId },
}: {
  failure: { code?: string; requestId?: string }
}): ReactNode {
  return (
    <p className="flex flex-wrap items-center gap-x-2 empty:hidden">
      {code && (
        <>
          <span className="eyebrow">Code</span> <Copyable text={code} />
        </>
      )}
      {requestId && (
        <>
          <span className="eyebrow">Request</span> <Copyable text={requestId} />
        </>
      )}
    </p>
  )
}
