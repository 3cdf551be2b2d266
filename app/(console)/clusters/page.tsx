import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import type { RouteProps } from '@/app/_lib/page-data'
import { Resources } from '../_resource/list'

export const metadata: Metadata = { title: 'Clusters' }

export default function Clusters({ searchParams }: RouteProps): ReactNode {
  return <Resources category="cluster" title="Clusters" searchParams={searchParams} />
}
