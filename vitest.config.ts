import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'
import { SlowFirst } from './scripts/test/slow-first.mjs'

// Left out and not skipped, since with CI=true a skip fails.
const optIn = process.env.NODEYARD_TEST_FULL_GUEST ? [] : ['test/libvirt/full-guest.test.ts']
const exclude = ['node_modules', 'dist', '.next', '.cache', 'e2e', ...optIn]

/** These start nothing and leave nothing behind, so they can share a process. */
const PURE = ['{lib/core,lib/formats,components,lib/providers/*/specs,lib/providers/*/wire}/**/*.test.{ts,tsx}']

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    projects: [
      { extends: true, test: { name: 'whole', include: ['**/*.test.{ts,tsx}'], exclude: [...exclude, ...PURE] } },
      { extends: true, test: { name: 'pure', include: PURE, exclude, isolate: false } },
    ],
    // Most suites spend their time waiting on a server, so even two cores keep three workers going.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // A worker lives for seconds, and would spend many of them growing its heap.
    execArgv: ['--min-semi-space-size=32', '--max-semi-space-size=64'],
    sequence: { sequencer: SlowFirst },
    testTimeout: 120_000,
    hookTimeout: 180_000,
    env: { METADATA_SERVER_DETECTION: 'none', ALIBABA_CLOUD_ECS_METADATA_DISABLED: 'true' },
  },
})
