import type { NextConfig } from 'next'

const config: NextConfig = {
  output: 'standalone',
  outputFileTracingRoot: import.meta.dirname,
  turbopack: { root: import.meta.dirname },
  images: { unoptimized: true },
  // `npm test` checks the types, so that a build need not.
  typescript: { ignoreBuildErrors: true },
  poweredByHeader: false,
  agentRules: false,
}

export default config
