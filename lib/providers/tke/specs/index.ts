import type { Provider } from '@/lib/core/kind'
import { account } from './account'
import { clusterKind } from './cluster'
import { instanceKind } from './instance'
import { poolKind } from './pool'

export const provider: Provider = {
  id: 'tke',
  label: 'Tencent TKE',
  account,
  addressPaths: ['endpoint'],
  kinds: [poolKind, instanceKind, clusterKind],
}
