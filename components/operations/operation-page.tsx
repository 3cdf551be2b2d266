'use client'

import { RefreshCw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { count } from '@/lib/core/words'
import type { OperationView } from '@/lib/services/operations/views'
import { AccountLink } from '../accounts/account-link'
import type { Action } from '../data/outcome'
import { useAction } from '../data/use-action'
import { useLiveView } from '../data/use-live'
import { NodeList } from '../nodes/node-list'
import { scopeOf } from '../nodes/scope'
import { apiPath, paths } from '../paths'
import { lacking } from '../roles'
import { StatusBadge } from '../status/badges'
import { Button, ButtonLink } from '../ui/button'
import { ConfirmDialog } from '../ui/confirm-dialog'
import { Fact, Facts } from '../ui/facts'
import { Link } from '../ui/link'
import { Notice, RefusalNotice } from '../ui/notice'
import { Page, Section } from '../ui/page'
import { Ago, Elapsed } from '../ui/time'
import { CleanUpButton, type CleanUpButtonProps } from './clean-up-button'
import { FailureCodes } from './failure-codes'
import { LeftoverList } from './leftover-list'
import { Timeline } from './timeline'

interface OperationPageProps extends Omit<CleanUpButtonProps, 'operation'> {
  initial: OperationView
  retry: Action<[id: string], unknown>
  cancel: Action<[id: string], unknown>
}

export function OperationPage({ initial, retry, cancel, planDelete, ...cleanUp }: OperationPageProps): ReactNode {
  const operation = useLiveView(apiPath(`operations/${initial.id}`), initial)
  const { id, state, resource, startedAt, finishedAt } = operation
  const retrying = useAction(retry)
  const [cancelling, setCancelling] = useState(false)
  const lacks = lacking(operation.role, operation.needs)

  return (
    <Page
      title={operation.title}
      trail={[{ label: 'Operations', href: paths.operations() }]}
      badges={
        <span role="status" className="flex">
          <StatusBadge status={state} />
        </span>
      }
      actions={
        <>
          {!finishedAt && (
            <Button
              unavailable={lacks ?? (operation.cancelRequested ? 'It is already being cancelled.' : undefined)}
              onClick={() => setCancelling(true)}
            >
              Cancel
            </Button>
          )}
          <ButtonLink href={paths.plan(operation.planId)}>See the plan</ButtonLink>
          {!resource.gone && (
            <ButtonLink variant={state === 'succeeded' ? 'primary' : 'secondary'} href={paths.resource(resource)}>
              Open the {resource.category}
            </ButtonLink>
          )}
          <CleanUpButton {...{ operation, planDelete }} {...cleanUp} />
          {(state === 'failed' || state === 'blocked') && (
            <Button variant="primary" unavailable={lacks} busy={retrying.pending} onClick={() => void retrying.run(id)}>
              <RefreshCw />
              Retry
            </Button>
          )}
        </>
      }
    >
      <RefusalNotice refusal={retrying.refusal} />
      <Standing operation={operation} />
      <Facts>
        <Fact label="Account">
          <AccountLink of={operation} />
        </Fact>
        <Fact label="Applied by">{operation.author}</Fact>
        <Fact label="Applied">
          <Ago at={operation.createdAt} />
        </Fact>
        <Fact label={finishedAt ? 'Took' : 'Elapsed'}>
          {startedAt ? <Elapsed from={startedAt} to={finishedAt} /> : 'Not started'}
        </Fact>
      </Facts>
      {operation.leftovers > 0 && (
        <Section title="Left behind" aside={count(operation.leftovers, 'leftover')}>
          <LeftoverList scope={{ resource: resource.id }} {...cleanUp} />
        </Section>
      )}
      {operation.steps.length > 0 && (
        <Section title="Timeline">
          <Timeline operation={operation} />
        </Section>
      )}
      {!resource.gone && (
        <Section title={`Nodes of ${resource.name} now`}>
          <NodeList scope={scopeOf(resource)} plain />
        </Section>
      )}
      {cancelling && !finishedAt && (
        <ConfirmDialog
          danger
          title="Cancel this operation"
          verb="Cancel the operation"
          action={() => cancel(id)}
          onClose={() => setCancelling(false)}
        >
          <p>
            It stops before its next step. What the cloud has already begun cannot be called back, and nothing is
            undone.
          </p>
        </ConfirmDialog>
      )}
    </Page>
  )
}

function Standing({ operation }: { operation: OperationView }): ReactNode {
  const { failure, behind, state, cancelRequested, finishedAt } = operation
  if (failure) {
    return (
      <Notice tone={state === 'blocked' ? 'warn' : 'bad'} title={failure.message}>
        <p>{failure.advice}</p>
        <FailureCodes failure={failure} />
      </Notice>
    )
  }
  if (cancelRequested && !finishedAt) return <Notice>It will stop before its next step.</Notice>
  if (!behind) return null
  return (
    <Notice tone="busy" title="Waiting its turn">
      <Link href={paths.operation(behind.id)} className="link">
        {behind.title}
      </Link>{' '}
      is ahead of it.
    </Notice>
  )
}
