import type { Provider } from '@/lib/core/kind'
import { account } from './account'
import { cluster } from './cluster'
import { pool } from './pool'

export const provider: Provider = {
  id: 'gke',
  label: 'Google GKE',
  account,
  addressPaths: ['endpoint'],
  kinds: [pool, cluster],
}
