import { vi } from 'vitest'
import { example } from './example'
import { describeFailures } from './suite'

vi.mock('@/lib/providers/drivers', async (original) => (await import('./intercept')).interceptAll(await original()))

for (const subject of [
  example('gke-node-pool', { nodeCount: 2, nodeConfig: { labels: { team: 'blue' } } }),
  example('gke-cluster', { resourceLabels: { env: 'test' } }, { deletionProtection: false }),
  example('tke-node-pool', { desired_capacity: 2, labels: { team: 'blue' } }),
  { ...example('tke-instance', { instance_type: 'S5.LARGE8' }), updatesBy: 'replace' as const },
  example('tke-cluster', { cluster_desc: 'edited' }),
  example('yandex-node-group', { scale_policy: { fixed_scale: { size: 2 } }, labels: { team: 'blue' } }),
  example('yandex-cluster', { description: 'edited', master: { version: '1.34' } }),
  example('ack-node-pool', { desired_size: 2, labels: [{ key: 'team', value: 'blue' }] }),
  example('ack-node-pool', { instances: [] }, { instances: ['i-spare'] }),
  { ...example('ack-cluster', { k8s_worker_number: 3 }), isSlow: true },
]) {
  describeFailures(subject)
}
