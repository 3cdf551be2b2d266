import { cpSync, existsSync, rmSync } from 'node:fs'
import { run } from '../checkout.mjs'

/** Native, large, and only for the image optimiser, which is off. */
const IMAGE_LIBRARIES = /node_modules\/(sharp|@img)$/

export function buildWeb() {
  run(process.execPath, ['node_modules/next/dist/bin/next', 'build'], { NEXT_TELEMETRY_DISABLED: '1' })
  // It names every page of this build, and would fail the type check once one of them has moved.
  rmSync('.next/types/validator.ts', { force: true })
  rmSync('dist/web', { recursive: true, force: true })
  // By name, so that nothing else that Next.js traced in the checkout, such as a data folder, can be shipped.
  for (const name of ['server.js', 'package.json', '.next', 'node_modules']) {
    // Turbopack reaches some packages through links, which `npm pack` would drop.
    cpSync(`.next/standalone/${name}`, `dist/web/${name}`, {
      recursive: true,
      dereference: true,
      filter: (file) => !IMAGE_LIBRARIES.test(file),
    })
  }
  cpSync('.next/static', 'dist/web/.next/static', { recursive: true })
  if (existsSync('public')) cpSync('public', 'dist/web/public', { recursive: true })
}
