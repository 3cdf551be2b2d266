import * as z from 'zod'
import { field, text } from '@/lib/core/field'
import { endpointUrl } from '@/lib/core/values'
import { regionId } from './rules'

export const accountSchema = z.strictObject({
  access_key_id: field(text(/^[A-Za-z0-9._-]{8,128}$/, 'Must be an AccessKey ID, such as LTAI5t….'), {
    label: 'AccessKey ID',
    help: 'Of a RAM user made for Nodeyard, rather than of the Alibaba Cloud account itself.',
    common: true,
  }),
  access_key_secret: field(z.string().max(256), {
    label: 'AccessKey secret',
    help: 'Alibaba shows it once, when the AccessKey is created.',
    secret: true,
    common: true,
  }),
  region: field(regionId, {
    label: 'Home region',
    help: 'Where a new cluster goes unless it names a region. Clusters are found in every region.',
    placeholder: 'cn-hongkong',
    common: true,
  }),
  security_token: field(z.string().max(8192).optional(), {
    label: 'Security token',
    help: 'Only for a temporary AccessKey from STS. Nodeyard cannot renew it.',
    secret: true,
  }),
  endpoint: field(endpointUrl.optional(), {
    label: 'Endpoint',
    help: 'One address for all ACK, VPC and ECS calls, such as the sandbox or a gateway of yours.',
    placeholder: "Alibaba's own",
  }),
})

export type AccountSettings = z.infer<typeof accountSchema>
