import { expect, it } from 'vitest'
import { translateError } from './errors'

it.each([
  [{ statusCode: 404, code: 'ErrorClusterNotFound' }, 'not-found', 'not-found'],
  [{ statusCode: 404, code: 'InvalidVswitchID.NotFound' }, 'not-found', 'not-found'],
  [{ statusCode: 404, code: 'InvalidAction.NotFound' }, 'invalid', 'invalid'],
  [{ statusCode: 404, code: 'InvalidAccessKeyId.NotFound' }, 'denied', 'denied'],
  [{ statusCode: 403, code: 'QuotaExceeded.Eip' }, 'no-capacity', 'no-capacity'],
  [{ statusCode: 400, code: 'Throttling.User' }, 'busy', 'busy'],
  [{ statusCode: 400, code: 'IncorrectVpcStatus' }, 'busy', 'busy'],
  [{ statusCode: 503, code: 'ServiceUnavailable' }, 'unreachable', 'outcome-unknown'],
  [{ name: 'RequestTimeoutError' }, 'unreachable', 'outcome-unknown'],
  [{ name: 'SyntaxError' }, 'unreachable', 'outcome-unknown'],
  [{ code: 'ECONNRESET' }, 'unreachable', 'outcome-unknown'],
  [{ code: 'ENETUNREACH', syscall: 'read' }, 'unreachable', 'outcome-unknown'],
  [{ code: 'ENETUNREACH', syscall: 'connect' }, 'unreachable', 'unreachable'],
  [{ cause: { code: 'CERT_HAS_EXPIRED' } }, 'unreachable', 'unreachable'],
  [{ code: 'ECONNREFUSED' }, 'unreachable', 'unreachable'],
])('takes %j as %s on a read and as %s on a write, and repeats no URL', (thrown, onRead, onWrite) => {
  const errors = [false, true].map((write) =>
    translateError({ ...thrown, message: 'POST /?Password=x' }, { action: 'A', write }),
  )
  expect(errors.map(({ type }) => type)).toEqual([onRead, onWrite])
  expect(errors.join()).not.toContain('Password')
})
