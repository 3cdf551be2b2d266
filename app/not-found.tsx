import type { ReactNode } from 'react'
import { AuthCard } from '@/components/auth/auth-card'
import { paths } from '@/components/paths'
import { ButtonLink } from '@/components/ui/button'

export default function NotFound(): ReactNode {
  return (
    <AuthCard title="There is no such page" description="Check the address for a slip.">
      <ButtonLink href={paths.overview()}>Go to the overview</ButtonLink>
    </AuthCard>
  )
}
