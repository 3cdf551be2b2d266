import { AsyncLocalStorage } from 'node:async_hooks'
import type { CloudCall, Driver } from '@/lib/core/driver'

/** Decides what happens around the cloud calls of one job. */
export interface Interceptor {
  /** `check` is the engine's own: the budget, and for a write whether this worker still holds the step. */
  beforeCall(call: CloudCall, check: () => Promise<void>): Promise<void>
  /** After the driver has its answer, and before the engine can record it. */
  beforeReturn(): Promise<void>
}

export const interceptors = new AsyncLocalStorage<Interceptor>()

function pausing<Target extends object>(target: Target): Target {
  return new Proxy(target, {
    get(_, key) {
      const member = Reflect.get(target, key)
      if (typeof member === 'object' && member !== null) return pausing(member)
      if (typeof member !== 'function') return member
      return async (...given: unknown[]) => {
        try {
          return await member.apply(target, given)
        } finally {
          await interceptors.getStore()?.beforeReturn()
        }
      }
    },
  })
}

/** The real driver, without its request budget, and with a place to stand before and after each of its calls. */
function intercepted(driver: Driver): Driver {
  return {
    ...driver,
    budgetOf: () => ({ perSecond: 1_000_000, burst: 5_000_000 }),
    connect: (settings, hooks) =>
      pausing(
        driver.connect(settings, {
          ...hooks,
          beforeCall: (call) =>
            interceptors.getStore()?.beforeCall(call, () => hooks.beforeCall(call)) ?? hooks.beforeCall(call),
        }),
      ),
  }
}

/** Stands in for lib/providers/drivers.ts. */
export const interceptAll = (drivers: { loadDriver(provider: string): Promise<Driver> }) => ({
  ...drivers,
  loadDriver: async (provider: string) => intercepted(await drivers.loadDriver(provider)),
})
