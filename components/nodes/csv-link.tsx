'use client'

import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { useUrlState } from '../data/use-url-state'
import { apiPath } from '../paths'
import { listQuery } from '../table/list-query'
import { DownloadLink } from '../ui/button'

/** All the nodes that the page's filters leave. */
export function NodesCsvLink(): ReactNode {
  const { cursor: _page, limit: _size, ...filters } = listQuery(useUrlState())
  return (
    <DownloadLink href={apiPath('nodes.csv', filters)}>
      <Download />
      CSV
    </DownloadLink>
  )
}
