'use client'

import { type FormEvent, type ReactNode, useState } from 'react'
import { useHydrated } from '../data/use-hydrated'
import { Button } from '../ui/button'
import { Notice } from '../ui/notice'
import { TextField } from '../ui/text-field'
import { startSession } from './start-session'

export function SignInForm({ next }: { next: string }): ReactNode {
  const [busy, setBusy] = useState(false)
  const [failure, setFailure] = useState<string>()

  async function submit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault()
    const given = new FormData(event.currentTarget)
    setBusy(true)
    const reason = await startSession(String(given.get('email')), String(given.get('password')), next)
    setFailure(reason)
    setBusy(reason === undefined)
  }

  return (
    <form method="post" onSubmit={(event) => void submit(event)} className="space-y-4">
      <TextField label="E-mail" name="email" inputMode="email" autoComplete="username" required autoFocus />
      <TextField label="Password" name="password" type="password" autoComplete="current-password" required />
      {failure && <Notice tone="bad">{failure}</Notice>}
      <Button type="submit" variant="primary" busy={busy} disabled={!useHydrated()} className="w-full">
        Sign in
      </Button>
    </form>
  )
}
