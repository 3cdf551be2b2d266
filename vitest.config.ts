import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    include: ['**/*.test.{ts,tsx}'],
    exclude: ['node_modules', 'dist', '.next', '.cache', 'e2e'],
    // Most suites spend their time waiting on a server, so the default of one worker on two cores wastes one.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 120_000,
    hookTimeout: 180_000,
    env: { METADATA_SERVER_DETECTION: 'none', ALIBABA_CLOUD_ECS_METADATA_DISABLED: 'true' },
  },
})
