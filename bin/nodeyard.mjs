#!/usr/bin/env node
import { existsSync } from 'node:fs'

const main = new URL('../dist/server/main.js', import.meta.url)

if (existsSync(main)) {
  await import(main)
} else {
  console.error('nodeyard: This checkout has not been built. Run "npm ci && npm run build", or "npm start".')
  process.exitCode = 1
}
