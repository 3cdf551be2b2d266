import type { Provider } from '@/lib/core/kind'
import { account } from './account'
import { instances } from './instances'

export const provider: Provider = {
  id: 'libvirt',
  label: 'libvirt',
  account,
  addressPaths: ['transport', 'host', 'port', 'user', 'host_key', 'ca_certificate'],
  kinds: [instances],
}
