import { expect, it, onTestFinished, vi } from 'vitest'
import { withValueAt } from '@/lib/core/json'
import { secretsIn } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'
import { providerOf } from '@/lib/providers/specs'
import { getAccount } from '@/lib/services/accounts/get'
import { exportPlan } from '@/lib/services/exports/plan'
import { getOverview } from '@/lib/services/overview/get'
import { log } from '@/lib/store/log'
import type { Bench } from './bench'
import { markersOf } from './markers'
import { has, type Subject } from './subject'

export function secrecyCases(subject: Subject, bench: () => Bench) {
  const { nodeSecret } = subject

  it('lets no secret into a reply, the log or the database, even when the cloud repeats the request', async () => {
    const b = bench()
    const { provider, settings } = b.world.account
    const secrets = secretsIn(shapeOf(providerOf(provider).account), settings as never)
    let spec = subject.spec(1)
    if (has(nodeSecret)) {
      secrets.push(nodeSecret.value)
      spec = withValueAt({ ...spec, ...nodeSecret.spec }, nodeSecret.path, nodeSecret.value)
    }
    expect(secrets.length).toBeGreaterThan(0)
    const logged = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
    const { level } = log
    log.level = 'trace'
    onTestFinished(() => {
      log.level = level
      logged.mockRestore()
    })

    const replies: unknown[] = []
    if (has(subject.faults)) {
      const doomed = await b.plan('secretive', spec)
      await b.world.calls.fail({ action: subject.createAction, fault: 'invalid' })
      const failed = await b.run(doomed)
      expect(failed.state).toBe('failed')
      replies.push(doomed, failed)
    }
    const plan = await b.plan('secretive', spec)
    const operation = await b.succeed(plan)
    const { id } = operation.resource
    await b.refresh()
    const again = await b.plan('secretive', spec)
    expect(again.changes).toEqual([])
    replies.push(
      plan,
      operation,
      again,
      await b.pool(id),
      await b.nodes(id),
      await b.exports(id),
      await exportPlan(b.admin, plan.id, {}),
      await getAccount(b.admin, b.account.id),
      await getOverview(b.admin),
    )

    const places = { replies: JSON.stringify(replies), log: logged.mock.calls.join('\n'), database: await b.dump() }
    expect(places.log).toContain(operation.id)
    expect(places.database).toContain('secretive')
    const leaks = Object.entries(places).filter(([, text]) =>
      secrets.flatMap(markersOf).some((marker) => text.includes(marker)),
    )
    expect(leaks.map(([place]) => place)).toEqual([])
    await b.remove(id)
  })
}
