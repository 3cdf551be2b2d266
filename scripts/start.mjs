import path from 'node:path'
import { ensureBuilt, ROOT } from './checkout.mjs'

ensureBuilt()
process.argv = [process.execPath, path.join(ROOT, 'bin/nodeyard.mjs'), 'serve', ...process.argv.slice(2)]
await import('../bin/nodeyard.mjs')
