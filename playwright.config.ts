import { defineConfig } from '@playwright/test'
import { findChromium } from './scripts/needs.mjs'

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.e2e.ts',
  // Each worker runs a server of its own, which keeps two cores busy.
  workers: 1,
  forbidOnly: process.env.CI === 'true',
  reporter: 'list',
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: findChromium(),
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
        '--disable-quic',
        '--no-first-run',
      ],
    },
  },
})
