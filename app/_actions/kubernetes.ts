'use server'

import type { Outcome } from '@/components/data/outcome'
import { removeKubeconfig, setKubeconfig } from '@/lib/services/kubernetes/kubeconfig'
import type { KubeconfigInput, LinkView } from '@/lib/services/kubernetes/views'
import { planSecret } from '@/lib/services/plans/secret'
import type { PlanView, SecretInput } from '@/lib/services/plans/views'
import { act } from '../_lib/act'

export async function setKubeconfigAction(id: string, input: KubeconfigInput): Promise<Outcome<LinkView>> {
  return act('set kubeconfig', (caller) => setKubeconfig(caller, id, input))
}

export async function removeKubeconfigAction(id: string): Promise<Outcome<LinkView>> {
  return act('remove kubeconfig', (caller) => removeKubeconfig(caller, id))
}

export async function planSecretAction(id: string, input: SecretInput): Promise<Outcome<PlanView>> {
  return act('plan secret', (caller) => planSecret(caller, id, input))
}
