import * as z from 'zod'
import { field, text } from '@/lib/core/field'
import { endpointUrl } from '@/lib/core/values'

export const account = z.strictObject({
  secretId: field(text(/^[\w-]+$/, 'Has only letters, digits, hyphens and underscores.').max(256), {
    label: 'Secret id',
    help: 'The SecretId of an API key, from Cloud Access Management. Use a sub-user made for Nodeyard.',
    placeholder: 'AKID…',
    common: true,
  }),
  secretKey: field(z.string().max(256), {
    label: 'Secret key',
    help: 'The SecretKey that was shown once, when the API key was made.',
    secret: true,
    common: true,
    accept: (value) => (typeof value === 'string' ? value.trim() : value),
  }),
  region: field(text(/^[a-z]{2}(-[a-z0-9]+)+$/, 'Must be a region, such as ap-guangzhou.'), {
    label: 'Region',
    help: 'An account covers one region. Add one for each region that has clusters.',
    placeholder: 'ap-guangzhou',
    common: true,
  }),
  site: field(z.enum(['china', 'international']).optional(), {
    label: 'Site',
    help: 'Where the account was registered. It decides the links to the console and the currency that prices are labelled in.',
    default: 'china',
    common: true,
  }),
  token: field(z.string().max(8192).optional(), {
    label: 'Session token',
    help: 'Only for temporary credentials. Nodeyard cannot renew them.',
    secret: true,
    accept: (value) => (typeof value === 'string' ? value.trim() : value),
  }),
  endpoint: field(endpointUrl.optional(), {
    label: 'Endpoint',
    help: 'Sends the calls of every Tencent service to this one address, such as the sandbox.',
    placeholder: 'Each service’s host under tencentcloudapi.com',
  }),
})

export type AccountSettings = z.infer<typeof account>
