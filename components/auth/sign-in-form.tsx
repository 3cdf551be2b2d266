'use client'

import { signIn } from 'next-auth/react'
import { type FormEvent, type ReactNode, useState } from 'react'
import { useHydrated } from '../data/use-hydrated'
import { Button } from '../ui/button'
import { Notice } from '../ui/notice'
import { TextField } from '../ui/text-field'
import { startSession } from './start-session'

interface SignInFormProps {
  next: string
  /** The name of the single sign-on provider, where there is one. */
  sso?: string
  /** Why the last sign-in by that provider came back here. */
  refusal?: string
}

export function SignInForm({ next, sso, refusal }: SignInFormProps): ReactNode {
  const hydrated = useHydrated()
  const [busy, setBusy] = useState(false)
  const [failure, setFailure] = useState(refusal)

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
      <Button type="submit" variant="primary" busy={busy} disabled={!hydrated} className="w-full">
        Sign in
      </Button>
      {sso && (
        <Button disabled={!hydrated} className="w-full" onClick={() => void signIn('oidc', { callbackUrl: next })}>
          Sign in with {sso}
        </Button>
      )}
    </form>
  )
}
