import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import path from 'node:path'

/** Programs from conda-forge are installed here. */
export const TOOLS_PREFIX = path.resolve(import.meta.dirname, '../.cache/tools')

const folders = [`${TOOLS_PREFIX}/bin`, ...(process.env.PATH ?? '').split(path.delimiter), '/usr/sbin', '/sbin']

/** The full path of the first of these programs that is installed. */
export function findProgram(...names) {
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync)
}

/** The folder of PostgreSQL's server programs, which Debian keeps off the PATH. */
export function findPostgres() {
  const debian = '/usr/lib/postgresql'
  const versions = existsSync(debian) ? readdirSync(debian).filter((version) => Number(version) >= 15) : []
  const initdb = versions.map((version) => `${debian}/${version}/bin/initdb`).find(existsSync) ?? findProgram('initdb')
  return initdb && path.dirname(initdb)
}

/** A filesystem mirror that holds Terraform's Google provider. */
export const TERRAFORM_PLUGINS = `${TOOLS_PREFIX}/plugins`

const canRunInNamespace = (program) =>
  findProgram(program) && findProgram('ip') && spawnSync('unshare', ['-rn', 'true']).status === 0

const canRunTerraform = () =>
  existsSync(`${TERRAFORM_PLUGINS}/registry.terraform.io/hashicorp/google`) && canRunInNamespace('terraform')

export const findChromium = () =>
  process.env.CHROMIUM ?? findProgram('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome')

const LIBVIRT_PROGRAMS =
  'apt-get libvirtd virsh qemu-system-x86_64 qemu-img dnsmasq iptables ip syslinux mcopy mkfs.vfat sshd ssh openssl as swtpm swtpm_setup'.split(
    ' ',
  )

/**
 * What the suites need beyond Node. `npm test` installs what is missing where it can, and otherwise names the suites
 * that it skips. A suite asks with `has(name)` from test/needs.ts.
 *
 * @type {Record<string, { suites: string, isMet: () => unknown, debian?: string[], conda?: string[], hint?: string }>}
 */
export const NEEDS = {
  postgres: { suites: 'integration tests on PostgreSQL', isMet: findPostgres, debian: ['postgresql'] },
  terraform: {
    suites: 'checks against real Terraform',
    isMet: canRunTerraform,
    debian: ['iproute2'],
    conda: ['terraform=1.15.5', 'terraform-provider-google=7.33.0'],
    hint: 'with -p .cache/tools, on a Linux that allows "unshare -rn"',
  },
  gcloud: {
    suites: 'checks against real gcloud',
    isMet: () => canRunInNamespace('gcloud'),
    debian: ['iproute2'],
    conda: ['google-cloud-sdk=588.0.0'],
    hint: 'with -p .cache/tools, on a Linux that allows "unshare -rn"',
  },
  kubernetes: {
    suites: 'tests on a real Kubernetes API',
    isMet: () =>
      ['kube-apiserver', 'kube-scheduler', 'kube-controller-manager', 'kubectl', 'etcd', 'openssl'].every((name) =>
        findProgram(name),
      ),
    debian: ['openssl'],
    conda: ['kubernetes-server=1.34.3', 'kubernetes-client=1.34.3', 'etcd'],
    hint: 'with -p .cache/tools',
  },
  networks: {
    suites: 'tests through a proxy and over a failing network',
    isMet: () => canRunInNamespace('tinyproxy') && ['nft', 'ss', 'openssl'].every((name) => findProgram(name)),
    debian: ['iproute2', 'nftables', 'openssl', 'tinyproxy-bin'],
    hint: 'on a Linux that allows "unshare -rn"',
  },
  helm: {
    suites: 'tests of the Helm chart',
    isMet: () => findProgram('helm'),
    conda: ['kubernetes-helm=4.2.0'],
    hint: 'with -p .cache/tools',
  },
  smallDisk: {
    suites: 'tests on a full disk',
    isMet: () => spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0,
    hint: 'use a Linux that allows "unshare -rm"',
  },
  chromium: {
    suites: 'browser tests',
    isMet: findChromium,
    debian: ['chromium-headless-shell'],
    hint: 'or set CHROMIUM to the path of a Chrome or Chromium',
  },
  libvirt: {
    suites: 'tests on a real libvirtd',
    isMet: () =>
      process.getuid?.() === 0 && process.arch === 'x64' && LIBVIRT_PROGRAMS.every((name) => findProgram(name)),
    debian: [
      'libvirt-daemon-system',
      'libvirt-clients',
      'qemu-system-x86',
      'qemu-utils',
      'dnsmasq-base',
      'iptables',
      'iproute2',
      'syslinux',
      'mtools',
      'dosfstools',
      'openssh-server',
      'openssh-client',
      'openssl',
      'binutils',
      'swtpm-tools',
      'ovmf',
    ],
    hint: 'and run as root on x86-64 Debian, as the tests make namespaces of their own',
  },
  ansible: {
    suites: 'tests of the Ansible inventory',
    isMet: () => findProgram('ansible-inventory'),
    debian: ['ansible-core'],
  },
}
