import * as z from 'zod'
import { cidrFault } from './cidr'
import { refuse, text } from './field'
import type { Json } from './json'

/** Kubernetes' rule for the names in labels and taints, as the source of a regular expression. */
export const KUBERNETES_NAME = '[A-Za-z0-9](?:[-\\w.]{0,61}[A-Za-z0-9])?'
export const KUBERNETES_KEY = `(?:[a-z0-9](?:[-a-z0-9.]{0,251}[a-z0-9])?/)?${KUBERNETES_NAME}`

const NAME_RULE = 'up to 63 letters, digits, hyphens, underscores and dots, with a letter or digit at each end.'

export const kubernetesKey = text(
  new RegExp(`^${KUBERNETES_KEY}$`),
  `A key is ${NAME_RULE} It may follow a prefix such as example.com/.`,
)
export const kubernetesValue = text(new RegExp(`^(?:${KUBERNETES_NAME})?$`), `A value is ${NAME_RULE}`)

export const TAINT_EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'] as const

/** An address that stands in for a cloud's own. Each call carries credentials, so plain HTTP is for this machine alone. */
export const endpointUrl = text(
  /^(https:\/\/[\w.-]+|http:\/\/(127\.0\.0\.1|localhost))(:\d{1,5})?\/?$/i,
  'Must be https://HOST or https://HOST:PORT, with no path. Plain http is for this machine alone.',
)

/** An IPv4 range whose prefix is within these bounds. */
export function cidr(shortest = 0, longest = 32): z.ZodString {
  return z.string().superRefine((value, context) => {
    const fault = cidrFault(value, shortest, longest)
    if (fault) refuse(context, '', fault)
  })
}

export const lowerCase = (value: Json): Json => (typeof value === 'string' ? value.toLowerCase() : value)
export const upperCase = (value: Json): Json => (typeof value === 'string' ? value.toUpperCase() : value)
