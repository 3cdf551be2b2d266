'use client'

import type { ReactNode } from 'react'
import { Failure, type FailureProps } from '@/components/ui/failure'

export default function RootError(props: FailureProps): ReactNode {
  return (
    <main className="mx-auto max-w-2xl px-4 pt-[14vh]">
      <Failure {...props} />
    </main>
  )
}
