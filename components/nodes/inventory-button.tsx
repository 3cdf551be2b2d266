'use client'

import { useMutation } from '@tanstack/react-query'
import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { download } from '../data/download'
import { useUrlState } from '../data/use-url-state'
import { apiPath } from '../paths'
import { Button } from '../ui/button'
import { Notice } from '../ui/notice'

/** It follows the list's account filter. */
export function InventoryButton(): ReactNode {
  const { account } = useUrlState()
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => download(apiPath('ansible-inventory', { account }), 'inventory.yaml'),
  })
  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <Button busy={isPending} onClick={() => mutate()}>
        <Download />
        Ansible inventory
      </Button>
    </>
  )
}
