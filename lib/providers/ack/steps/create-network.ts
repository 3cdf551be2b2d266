import { CloudError } from '@/lib/core/cloud-error'
import type { JsonObject } from '@/lib/core/json'
import { defineStep, giveUpAfter, type Step, type StepContext, type StepResult } from '@/lib/core/step'
import type { Api } from '../api/client'
import { TAGS } from '../api/clusters'
import {
  type Eip,
  type Gateway,
  listEips,
  listGateways,
  listSnatEntries,
  listVpcs,
  listVswitches,
  type SnatEntry,
  type Vpc,
  type Vswitch,
} from '../api/network'
import { findPiece, type Piece, type PieceType } from '../parts'
import { type Link, linked } from './inputs'

/** `key` names the piece's id among the operation's outputs. */
type Named = { region: string; key: string; name: string; label: string }
export type NetworkInputs = {
  'create-vpc': Named & { cidr: string }
  'create-vswitch': Named & { vpc: Link; cidr: string; zone: string }
  'create-nat-gateway': Named & { vpc: Link; vswitch: Link }
  'create-eip': Named
  'create-snat-entry': Named & { vswitch: Link }
}

export const EIP_MBITS = 100

interface Maker<Input, Row> {
  type: PieceType
  action: string
  note: string | null
  query(context: StepContext<Input>): JsonObject
  /** What an earlier `start` made, whose reply was lost. */
  find(context: StepContext<Input>): Promise<Row[]>
  /** Reads the reply to the create and a row of the listing alike. */
  describe(
    row: Row,
    context: StepContext<Input>,
  ): { id: string; detail?: Partial<Piece['detail']>; outputs?: JsonObject }
}

/** The step's own token changes on a retry, so the tag is made of what does not. */
const tagged = ({ operationId, input }: StepContext<Named>): JsonObject => ({
  Tag: [{ Key: TAGS.operation, Value: `${operationId}/${input.key}` }],
})

function creation<Input extends Named, Row>(api: Api, maker: Maker<Input, Row>): Step {
  function made(row: Row, context: StepContext<Input>): StepResult<Piece> {
    const { region, key, label } = context.input
    const { id, detail, outputs } = maker.describe(row, context)
    const piece: Piece = { type: maker.type, cloudId: id, label, note: maker.note, detail: { ...detail, region } }
    return { state: 'running', handle: piece, made: [piece], outputs: { ...outputs, [key]: id } }
  }
  return defineStep<Input, Piece>({
    resendable: true,
    async start(context) {
      const query = { ...maker.query(context), ClientToken: context.token }
      const reply = await api.vpc<Row>(context.input.region, maker.action, query)
      return { ...made(reply, context), requestId: reply.RequestId }
    },
    async poll(context, piece) {
      const status = (await findPiece(api, piece))?.Status
      if (status === 'Available' || status === 'Created') return { state: 'done', note: piece.cloudId }
      const waitingFor = `${piece.cloudId} is ${status ?? 'not listed yet'}.`
      giveUpAfter(15, context, waitingFor)
      return { state: 'running', handle: piece, waitingFor }
    },
    async recover(context) {
      const [row] = await maker.find(context)
      return row ? made(row, context) : { state: 'absent' }
    },
  })
}

function associateEip(api: Api): Step {
  type Context = StepContext<{ region: string }>
  const binding = (context: Context): { AllocationId: string; InstanceId: string } => ({
    AllocationId: linked(context, { output: 'eip' }),
    InstanceId: linked(context, { output: 'gateway' }),
  })
  async function look(context: Context): Promise<StepResult<null> | undefined> {
    const { AllocationId, InstanceId } = binding(context)
    const [eip] = await listEips(api, context.input.region, { AllocationId })
    if (!eip) throw new CloudError('failed', `The elastic IP ${AllocationId} has been released meanwhile.`)
    if (eip.Status === 'InUse' && eip.InstanceId === InstanceId) return { state: 'done', note: eip.IpAddress }
    return eip.Status === 'Available'
      ? undefined
      : { state: 'running', handle: null, waitingFor: `It is ${eip.Status}.` }
  }
  return defineStep<Context['input'], null>({
    resendable: true,
    async start(context) {
      const query = { ...binding(context), InstanceType: 'Nat', ClientToken: context.token }
      const { RequestId } = await api.vpc(context.input.region, 'AssociateEipAddress', query)
      return { state: 'running', handle: null, requestId: RequestId }
    },
    async poll(context) {
      const result = await look(context)
      if (result?.state !== 'done') giveUpAfter(15, context, 'The elastic IP is still not bound to the gateway.')
      return result ?? { state: 'running', handle: null }
    },
    recover: async (context) => (await look(context)) ?? { state: 'absent' },
  })
}

export function networkSteps(api: Api): Record<keyof NetworkInputs | 'associate-eip', Step> {
  const snatRule = (context: StepContext<NetworkInputs['create-snat-entry']>): Record<string, string> => ({
    SnatTableId: linked(context, { output: 'table' }),
    SourceVSwitchId: linked(context, context.input.vswitch),
  })
  return {
    'create-vpc': creation<NetworkInputs['create-vpc'], Vpc>(api, {
      type: 'vpc',
      action: 'CreateVpc',
      note: 'It costs nothing, and counts against the VPC quota.',
      query: (context) => ({ VpcName: context.input.name, CidrBlock: context.input.cidr, ...tagged(context) }),
      find: (context) => listVpcs(api, context.input.region, tagged(context)),
      describe: ({ VpcId }) => ({ id: VpcId, detail: { vpc: VpcId } }),
    }),
    'create-vswitch': creation<NetworkInputs['create-vswitch'], Vswitch>(api, {
      type: 'vswitch',
      action: 'CreateVSwitch',
      note: 'It costs nothing, and holds its address range.',
      query(context) {
        const { name, cidr, zone, vpc } = context.input
        return { VSwitchName: name, CidrBlock: cidr, ZoneId: zone, VpcId: linked(context, vpc), ...tagged(context) }
      },
      find: (context) => listVswitches(api, context.input.region, tagged(context)),
      describe: ({ VSwitchId }, context) => ({ id: VSwitchId, detail: { vpc: linked(context, context.input.vpc) } }),
    }),
    'create-nat-gateway': creation<NetworkInputs['create-nat-gateway'], Gateway>(api, {
      type: 'nat-gateway',
      action: 'CreateNatGateway',
      note: 'It is billed by the hour.',
      query: (context) => ({
        Name: context.input.name,
        VpcId: linked(context, context.input.vpc),
        VSwitchId: linked(context, context.input.vswitch),
        NatType: 'Enhanced',
        InternetChargeType: 'PayByLcu',
        ...tagged(context),
      }),
      find: (context) => listGateways(api, context.input.region, tagged(context)),
      describe({ NatGatewayId, SnatTableIds }, context) {
        const [table] = SnatTableIds.SnatTableId
        const [vpc, vswitch] = [linked(context, context.input.vpc), linked(context, context.input.vswitch)]
        return { id: NatGatewayId, detail: { vpc, vswitch, table }, outputs: { table } }
      },
    }),
    'create-eip': creation<NetworkInputs['create-eip'], Eip & { EipAddress?: string }>(api, {
      type: 'eip',
      action: 'AllocateEipAddress',
      note: 'It is billed by the hour and by traffic.',
      // By traffic, so that bandwidth enough for pulling images costs nothing while it is idle.
      query: (context) => ({
        Name: context.input.name,
        Bandwidth: EIP_MBITS,
        InternetChargeType: 'PayByTraffic',
        ...tagged(context),
      }),
      find: (context) => listEips(api, context.input.region, tagged(context)),
      describe: (eip) => ({ id: eip.AllocationId, outputs: { address: eip.EipAddress ?? eip.IpAddress } }),
    }),
    'associate-eip': associateEip(api),
    'create-snat-entry': creation<NetworkInputs['create-snat-entry'], SnatEntry>(api, {
      type: 'snat-entry',
      action: 'CreateSnatEntry',
      note: null,
      query: (context) => ({
        ...snatRule(context),
        SnatEntryName: context.input.name,
        SnatIp: linked(context, { output: 'address' }),
      }),
      // An entry takes no tag, but its table is ours and holds one for each vSwitch.
      find: (context) => listSnatEntries(api, context.input.region, snatRule(context)),
      describe({ SnatEntryId }, context) {
        const { SnatTableId: table, SourceVSwitchId: vswitch } = snatRule(context)
        return { id: SnatEntryId, detail: { table, vswitch } }
      },
    }),
  }
}
