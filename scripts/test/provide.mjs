import { existsSync } from 'node:fs'
import { run } from '../checkout.mjs'
import { findProgram, NEEDS, TOOLS_PREFIX } from '../needs.mjs'

const unmet = () => Object.entries(NEEDS).filter(([, need]) => !need.isMet())
const packagesFrom = (source) => [...new Set(unmet().flatMap(([, need]) => need[source] ?? []))]

function installFromDebian(packages) {
  console.log(`Installing Debian packages that the tests need: ${packages.join(' ')}`)
  const env = { DEBIAN_FRONTEND: 'noninteractive' }
  run('apt-get', ['update', '-qq'], env)
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], env)
}

function installFromConda(packages) {
  console.log(`Installing conda-forge packages that the tests need into ${TOOLS_PREFIX}: ${packages.join(' ')}`)
  const verb = existsSync(`${TOOLS_PREFIX}/conda-meta`) ? 'install' : 'create'
  run('micromamba', [verb, '-y', '-q', '-p', TOOLS_PREFIX, '-c', 'conda-forge', ...packages])
}

function howToEnable({ debian, conda, hint }) {
  const steps = [
    debian && `apt-get install ${debian.join(' ')}`,
    conda && `micromamba install -c conda-forge ${conda.join(' ')}`,
    hint,
  ]
  return steps.filter(Boolean).join('; ')
}

/** Installs what it may, and answers the suites that still cannot run, each with how to enable it. */
export function provideNeeds() {
  const isDebianRoot = process.getuid?.() === 0 && existsSync('/etc/debian_version')
  const debian = packagesFrom('debian')
  if (isDebianRoot && debian.length > 0) installFromDebian(debian)
  const conda = packagesFrom('conda')
  if (findProgram('micromamba') && conda.length > 0) installFromConda(conda)
  return unmet().map(([name, need]) => ({ name, message: `${need.suites}. To enable them: ${howToEnable(need)}` }))
}
