import * as z from 'zod'
import { text } from '@/lib/core/field'
import { MASK } from '@/lib/core/secrets'
import { count } from '@/lib/core/words'

// The limits are those that @alicloud/cs20151215 7.2.0 and @alicloud/vpc20160428 7.3.2 document in their models.

export const MAX_POOL_NODES = 2000
export const MAX_VSWITCHES = 8

export const keepsAttached = (machines: number): string =>
  `The size counts the pool's ${count(machines, 'attached machine')}, and a smaller size detaches none. Take them out of instances first.`

export const REGION_PATTERN = /^[a-z]{2,3}(-[a-z0-9]+){1,4}$/
export const regionId = text(REGION_PATTERN, 'Must be a region, such as cn-hongkong.')

export const NAME_PATTERN = /^(?!-)[A-Za-z0-9\p{Script=Han}-]{1,63}$/u
const NAME_RULE = 'Use 1 to 63 letters, digits, Chinese characters or hyphens, and do not start with a hyphen.'
export const resourceName = text(NAME_PATTERN, NAME_RULE)

/** The API states no rule for a pool's name, and the examples of Alibaba's Terraform provider have underscores. */
export const poolName = text(
  /^(?![-.])[\w\p{Script=Han}.-]{1,63}$/u,
  'Use 1 to 63 letters, digits, Chinese characters, underscores, dots or hyphens, and do not start with a dot or hyphen.',
)

export const EDITIONS: Record<string, string> = {
  'ack.standard': 'Basic',
  'ack.pro.small': 'Pro',
  'ack.pro.xlarge': 'Pro XL',
  'ack.pro.2xlarge': 'Pro 2XL',
  'ack.pro.4xlarge': 'Pro 4XL, which Alibaba must allow for the account',
}

export const networkName = z
  .string()
  .max(120)
  .refine((name) => !/^https?:\/\//i.test(name), 'Must not start with http:// or https://.')

export const kubernetesVersion = text(
  /^1\.\d+(\.\d+(-[a-z0-9.-]+)?)?$/,
  'Must be a version such as 1.35 or 1.35.7-aliyun.1.',
)

export function distinct(item: z.ZodString, most: number): z.ZodArray<z.ZodString> {
  return z
    .array(item)
    .max(most)
    .refine((items) => new Set(items).size === items.length, 'Lists the same entry twice.')
}

export const instanceTypes = distinct(
  text(/^ecs\.[a-z0-9.-]+$/, 'Must be an instance type, such as ecs.g7.xlarge.'),
  10,
)
export const vswitchId = text(/^vsw-[a-z0-9-]+$/, 'Must be a vSwitch id, starting with vsw-.')
export const vswitchIds = distinct(vswitchId, MAX_VSWITCHES)

const CHARACTER_CLASSES = [/[A-Z]/, /[a-z]/, /\d/, /[^A-Za-z\d]/]
const isStored = (value: string): boolean => value === MASK || value.startsWith('sealed:')
const isStrong = (value: string): boolean =>
  /^[!-~]{8,30}$/.test(value) && CHARACTER_CLASSES.filter((kind) => kind.test(value)).length >= 3

export const password = z
  .string()
  .refine(
    (value) => isStored(value) || isStrong(value),
    'Use 8 to 30 ASCII characters without spaces, from at least three of: capitals, small letters, digits, symbols.',
  )

export const script = z
  .string()
  .max(32768)
  .refine((value) => isStored(value) || z.base64().safeParse(value).success, 'Must be in base64, on one line.')

// Labels and tags under these keys are written by Alibaba or by Nodeyard. They are never shown, and survive edits.
export const isReservedLabel = (key: string): boolean => /^(ack\.aliyun\.com|ack\.alibabacloud\.com\/)/.test(key)
/** The autoscaler's tags are ACK's, but for those by which users tell it of a node's resources. */
export const isReservedTag = (key: string): boolean =>
  isReservedLabel(key) ||
  /^(acs:|aliyun|nodeyard:|k8s\.io\/cluster-autoscaler(?!\/node-template\/resource\/))/.test(key)

/** `cn-hongkong-b` is in `cn-hongkong`, and `ap-southeast-1a` in `ap-southeast-1`. */
export const regionOfZone = (zone: string): string => zone.replace(/-?[a-z]$/, '')
