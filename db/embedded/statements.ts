import type { Execute } from './session'
import { EMPTY_PARSE, HEADER_BYTES, splitMessages, typeOf } from './wire'

const PARSE_COMPLETE = '1'

/**
 * Each connection prepares a named statement for itself, and the one backend would refuse all but the first. So it
 * is asked only once, which holds as long as a name always stands for the same text.
 */
export function shareStatements(execute: Execute): Execute {
  const known = new Set<string>()
  return (request) => {
    const name = typeOf(request) === 'P' && request.toString('utf8', HEADER_BYTES, request.indexOf(0, HEADER_BYTES))
    if (!name) return execute(request)
    if (known.has(name)) return execute(Buffer.concat([EMPTY_PARSE, request.subarray(1 + request.readInt32BE(1))]))
    const reply = execute(request)
    if (splitMessages(reply).some((message) => typeOf(message) === PARSE_COMPLETE)) known.add(name)
    return reply
  }
}
