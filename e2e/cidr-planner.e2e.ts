import { expect, test } from './fixtures'
import { choose, field, openCreateForm } from './pages'

const FORMS = [
  { provider: 'gke', pods: 'Pods', label: 'Pod addresses' },
  { provider: 'yandex', network: 'Network', pods: 'Pods', label: 'Pod range' },
  { provider: 'tke', network: 'VPC', pods: 'Pods and services', label: 'Pod and service range' },
]

for (const { provider, network, pods, label } of FORMS) {
  test(`the ${provider} cluster form plans its ranges around the cluster demo`, async ({ page }) => {
    await openCreateForm(page, `sandbox-${provider}`, `${provider}-cluster`)
    if (network) await choose(page, network, /./)
    const planner = page.getByRole('region', { name: 'Address plan' })
    const neighbour = planner
      .getByRole('listitem')
      .filter({ hasText: /(cluster|of) demo/i })
      .first()
    const [taken] = (await neighbour.innerText()).match(/[\d.]{7,}\/\d+/) ?? []

    await planner.getByRole('button', { name: pods, exact: true }).click()
    await field(page, label).fill(taken)
    await expect(planner.getByRole('status')).toContainText(new RegExp(`^${pods} \\(${taken}\\) overlaps .*demo`))
    await planner.getByRole('button', { name: new RegExp(`^Use .* for ${pods}$`) }).click()
    await expect(planner.getByRole('status')).toBeHidden()
    await expect(field(page, label)).not.toHaveValue(taken)
    await expect(planner).toContainText(/Room for .*\d nodes/)
  })
}
