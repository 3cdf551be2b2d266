import { CloudError, isCloudError, orNull } from '@/lib/core/cloud-error'
import { defineStep, giveUpAfter, type Step, type StepContext, type StepResult } from '@/lib/core/step'
import type { Api } from '../api/client'
import { findPiece, type Piece, removePiece } from '../parts'

export type UnbindInput = { eip: Piece; gateway: string }

const DRAIN_MINUTES = 10

/** What a deleted cluster held in the network goes some minutes after it, so being in use is worth a wait. */
async function whenFree<Reply>(
  context: Pick<StepContext, 'startedAt'>,
  removal: Promise<Reply>,
): Promise<Reply | null> {
  try {
    return await orNull(removal)
  } catch (error) {
    if (!isCloudError(error) || !/^DependencyViolation|HasBeenUsed/.test(error.detail.code ?? '')) throw error
    giveUpAfter(DRAIN_MINUTES, context, `${error.message} Remove what uses it, then retry.`)
    throw new CloudError('busy', error.message, error.detail)
  }
}

function removal(api: Api): Step {
  const gone = (piece: Piece): StepResult<null> => ({ state: 'done', removed: [piece.cloudId] })
  return defineStep<Piece, null>({
    resendable: true,
    async start(context) {
      const reply = await whenFree(context, removePiece(api, context.input))
      return reply ? { state: 'running', handle: null, requestId: reply.RequestId } : gone(context.input)
    },
    async poll(context) {
      const row = await findPiece(api, context.input)
      if (!row) return gone(context.input)
      giveUpAfter(3 * DRAIN_MINUTES, context, `${context.input.cloudId} still exists.`)
      return { state: 'running', handle: null }
    },
    async recover({ input }) {
      const row = await findPiece(api, input)
      if (!row) return gone(input)
      return /^(Deleting|Releasing)$/.test(row.Status ?? '') ? { state: 'running', handle: null } : { state: 'absent' }
    },
  })
}

function unbinding(api: Api): Step {
  async function look({ eip, gateway }: UnbindInput): Promise<StepResult<null> | undefined> {
    const row = await findPiece(api, eip)
    if (row?.Status === 'Unassociating') return { state: 'running', handle: null }
    return row?.InstanceId === gateway ? undefined : { state: 'done' }
  }
  return defineStep<UnbindInput, null>({
    resendable: true,
    async start(context) {
      const { eip, gateway } = context.input
      const already = await look(context.input)
      if (already) return already
      const query = { AllocationId: eip.cloudId, InstanceId: gateway, InstanceType: 'Nat', ClientToken: context.token }
      const reply = await whenFree(context, api.vpc(eip.detail.region, 'UnassociateEipAddress', query))
      return { state: 'running', handle: null, requestId: reply?.RequestId }
    },
    async poll(context) {
      const result = await look(context.input)
      if (result?.state !== 'done') giveUpAfter(3 * DRAIN_MINUTES, context, 'The elastic IP is still bound.')
      return result ?? { state: 'running', handle: null }
    },
    recover: async ({ input }) => (await look(input)) ?? { state: 'absent' },
  })
}

export function removalSteps(api: Api): Record<string, Step> {
  return { 'remove-piece': removal(api), 'unassociate-eip': unbinding(api) }
}
