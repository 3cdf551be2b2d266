import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { paths } from '../paths'
import { ButtonLink } from '../ui/button'

export function CreateButton({ category, allowed }: { category: 'cluster' | 'pool'; allowed: boolean }): ReactNode {
  return (
    <ButtonLink
      variant="primary"
      href={paths.create({ category })}
      unavailable={allowed ? undefined : 'This needs the editor role on an account.'}
    >
      <Plus />
      Create {category}
    </ButtonLink>
  )
}
