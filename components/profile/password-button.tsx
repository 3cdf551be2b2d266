'use client'

import { type ReactNode, useState } from 'react'
import { errorAt } from '@/lib/core/problem'
import type { PasswordChange } from '@/lib/services/people/views'
import type { Action, Outcome } from '../data/outcome'
import { Button } from '../ui/button'
import { FormDialog } from '../ui/form-dialog'
import { TextField } from '../ui/text-field'

interface PasswordButtonProps {
  hasPassword: boolean
  shortest: number
  change: Action<[input: PasswordChange], unknown>
}

const MISTYPED: Outcome<never> = {
  ok: false,
  refusal: { code: 'invalid', message: '', problems: [errorAt('again', 'The two passwords differ.')], extra: {} },
}

export function PasswordButton({ hasPassword, shortest, change }: PasswordButtonProps): ReactNode {
  const [state, setState] = useState<'asking' | 'changed'>()
  const secret = { type: 'password', autoComplete: 'new-password', required: true }
  return (
    <>
      <p role="status" className="text-good text-sm">
        {state === 'changed' && 'Changed. Your other sign-ins have ended.'}
      </p>
      <Button
        unavailable={hasPassword ? undefined : 'You use single sign-on, and have no password here.'}
        onClick={() => setState('asking')}
      >
        Change password
      </Button>
      {state === 'asking' && (
        <FormDialog
          title="Change your password"
          verb="Change"
          fields={['current', 'password', 'again']}
          action={async (given) =>
            given('password') === given('again')
              ? change({ current: given('current'), password: given('password') })
              : MISTYPED
          }
          onDone={() => setState('changed')}
          onClose={() => setState(undefined)}
        >
          {(errorOf) => (
            <>
              <TextField
                {...secret}
                label="Present password"
                name="current"
                autoComplete="current-password"
                error={errorOf('current')}
              />
              <TextField
                {...secret}
                label="New password"
                name="password"
                help={`At least ${shortest} characters.`}
                error={errorOf('password')}
              />
              <TextField {...secret} label="New password again" name="again" error={errorOf('again')} />
            </>
          )}
        </FormDialog>
      )}
    </>
  )
}
