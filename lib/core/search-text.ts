import ipaddr from 'ipaddr.js'

/** What a search asks for. A whole address is a range of one, so it never matches a longer one. */
export interface Search {
  range?: string
  label?: { key: string; value: string }
  /** Part of a name, or a whole id. */
  text?: string
}

const WRAPPING = /^[\s"'`(<{]+|[\s"'`)>},;]+$/g
/** Such as `instance="…"`, as Prometheus prints it. */
const ASSIGNMENT = /^([\w./-]+)\s*=\s*["']?(.*)$/
const HOST_AND_REST = /^(?:[a-z][a-z\d+.-]*:\/\/)?(?:[^@/\s]*@)?(\[[^\]]+\]|[^:/\s]+)(?::\d+)?(?:[/?#].*)?$/i
const FIRST_OCTETS = /^\d{1,3}(\.\d{1,3}){1,2}\.?$/

/** Only the spellings that people mean: `10.1` or `7` would be addresses too, by the old rules. */
function addressIn(text: string): string | undefined {
  const bare = text.replace(/^\[|\]$|[.:]$(?<!::)/g, '').replace(/%\w+$/, '')
  const isAddress = ipaddr.IPv4.isValidFourPartDecimal(bare) || ipaddr.IPv6.isValid(bare)
  return isAddress ? ipaddr.process(bare).toString() : undefined
}

function rangeIn(text: string): string | undefined {
  const [, start = text, bits] = /^(.+)\/(\d{1,3})$/.exec(text) ?? []
  const address = addressIn(start) ?? addressIn(HOST_AND_REST.exec(text.replace(/[.:]$/, ''))?.[1] ?? '')
  if (!address) return undefined
  const longest = address.includes(':') ? 128 : 32
  const isRange = bits !== undefined && addressIn(start) !== undefined && Number(bits) <= longest
  return `${address}/${isRange ? Number(bits) : longest}`
}

/** Reads what someone typed or pasted: an address as an alert prints it, a range, a label, a name or an id. */
export function parseSearch(typed: string): Search {
  const text = typed.replace(WRAPPING, '') || typed
  const [, key, value = ''] = ASSIGNMENT.exec(text) ?? []
  const range = rangeIn(key ? value : text)
  if (range) return { range }
  if (key) return { label: { key, value }, text: value ? hostNameIn(value) : undefined }

  // An address that is still being typed.
  const octets = FIRST_OCTETS.test(text) ? text.split('.').filter(Boolean) : []
  const start = addressIn([...octets, 0, 0].slice(0, 4).join('.'))
  return start ? { range: `${start}/${octets.length * 8}`, text } : { text: hostNameIn(text) || text }
}

/** A machine's name, out of its URL or its `name.domain:port`. */
function hostNameIn(text: string): string | undefined {
  return /:\/\/|:\d+$/.test(text) ? HOST_AND_REST.exec(text)?.[1]?.split('.')[0] : undefined
}
