import { CloudError, type CloudErrorType, wasNeverSent } from '@/lib/core/cloud-error'
import { maskParameters } from '@/lib/core/secrets'

/** The SDK's errors, which differ by these fields alone once they are bundled. */
interface SdkError {
  name?: string
  code?: string
  statusCode?: number
  requestId?: string
  retryAfter?: number
  data?: { Message?: string; message?: string }
}

/** The first match wins. Only the codes that name a missing resource are `not-found`, as a wrong path is a 404 too. */
const TYPES_BY_CODE: [RegExp, CloudErrorType][] = [
  [/^(InvalidAccessKey|InvalidSecurityToken|Signature|IncompleteSignature|InvalidTimeStamp)/, 'denied'],
  [/^Error(Cluster|NodePool|Node|Task)NotFound$/i, 'not-found'],
  [/^Invalid(Vpc|VSwitch|NatGateway|Allocation|SnatEntry|SnatTable|SecurityGroup)Id\.NotFound$/i, 'not-found'],
  [/Throttling|^(TaskConflict|OperationConflict|LastTokenProcessing|SystemBusy)/, 'busy'],
  [/^Incorrect\w*Status|EipInBinding|(Cluster|NodePool)Stat(e|us)/i, 'busy'],
  [/NoStock|IpNotEnough|Quota|NotEnoughBalance|^Insufficient/i, 'no-capacity'],
  [/AlreadyExist/, 'conflict'],
]

export function typeOfCode(code = ''): CloudErrorType | undefined {
  return TYPES_BY_CODE.find(([pattern]) => pattern.test(code))?.[1]
}

export function translateError(thrown: unknown, call: { action: string; write: boolean }): CloudError {
  const { name, code, statusCode, requestId, retryAfter, data } = thrown as SdkError
  const unanswered = call.write ? 'outcome-unknown' : 'unreachable'
  // The SDK's own message holds the request's URL, and so its parameters.
  if (statusCode === undefined) {
    const type = wasNeverSent(thrown as SdkError) ? 'unreachable' : unanswered
    return new CloudError(type, `Alibaba gave no usable reply to ${call.action} (${code ?? name}).`, { code })
  }
  const byStatus = statusCode >= 500 ? unanswered : [401, 403].includes(statusCode) ? 'denied' : 'invalid'
  const type = statusCode === 429 ? 'busy' : (typeOfCode(code) ?? byStatus)
  const said = data?.Message ?? data?.message ?? `HTTP ${statusCode}`
  const message = `Alibaba refused ${call.action}: ${maskParameters(said, ['password', 'user_data'])}`
  return new CloudError(type, message, { code, requestId, retryAfterMs: retryAfter ?? undefined })
}
