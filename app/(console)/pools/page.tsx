import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import type { RouteProps } from '@/app/_lib/page-data'
import { Resources } from '../_resource/list'

export const metadata: Metadata = { title: 'Pools' }

export default function Pools({ searchParams }: RouteProps): ReactNode {
  return <Resources category="pool" title="Pools" searchParams={searchParams} />
}
