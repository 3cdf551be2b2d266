import { setTimeout } from 'node:timers/promises'
import type { ApiServer } from './api-server'

/** Workloads under the real scheduler and controllers. Only the kubelets are played: a pod runs once it is placed. */
export function runWorkloads(api: ApiServer) {
  const { call } = api
  api.startControllers()
  const stopping = new AbortController()
  const pods = async (query = '') => (await call('GET', `/api/v1/pods?${query}`)).items

  async function playKubelets() {
    const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] }
    for (; !stopping.signal.aborted; await setTimeout(100)) {
      for (const { metadata, spec, status: present } of await pods().catch(() => [])) {
        const path = `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`
        // A controller may have removed the pod since it was listed.
        if (metadata.deletionTimestamp) await call('DELETE', `${path}?gracePeriodSeconds=0`).catch(() => {})
        else if (spec.nodeName && present.phase === 'Pending')
          await call('PATCH', `${path}/status`, { status }).catch(() => {})
      }
    }
  }
  const playing = playKubelets()

  return {
    /** Makes these nodes schedulable, under the label `pool`. */
    async admit(pool: string, machines: { name: string }[]) {
      for (const { name } of machines) {
        const labels = { pool, host: name.toLowerCase() }
        await call('PATCH', `/api/v1/nodes/${labels.host}`, { metadata: { labels }, spec: { taints: null } })
      }
    },
    deploy(app: string, replicas: number, spec: object, namespace = 'default') {
      const template = { metadata: { labels: { app } }, spec: { containers: [{ name: 'app', image: 'app' }], ...spec } }
      return call('POST', `/apis/apps/v1/namespaces/${namespace}/replicasets`, {
        metadata: { name: app },
        spec: { replicas, selector: { matchLabels: { app } }, template },
      })
    },
    budget: (app: string, minAvailable: number) =>
      call('POST', '/apis/policy/v1/namespaces/default/poddisruptionbudgets', {
        metadata: { name: app },
        spec: { minAvailable, selector: { matchLabels: { app } } },
      }),
    /** The app's running pods. */
    async running(app: string) {
      const all = await pods(`labelSelector=app=${app}&fieldSelector=status.phase=Running`)
      return all
        .filter(({ metadata }) => !metadata.deletionTimestamp)
        .map(({ metadata, spec }) => ({ name: metadata.name, namespace: metadata.namespace, node: spec.nodeName }))
    },
    async stop() {
      stopping.abort()
      await playing
    },
  }
}
