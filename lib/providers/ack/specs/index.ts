import type { Provider } from '@/lib/core/kind'
import { accountSchema } from './account'
import { clusterKind } from './cluster'
import { poolKind } from './pool'

export const provider: Provider = {
  id: 'ack',
  label: 'Alibaba ACK',
  account: accountSchema,
  addressPaths: ['endpoint'],
  kinds: [clusterKind, poolKind],
}
