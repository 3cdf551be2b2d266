import { execFile } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { findProgram, TERRAFORM_PLUGINS } from '../scripts/needs.mjs'
import { makeScratchFolder, removeFolder } from './scratch'

export interface TerraformOptions {
  /** Enters the network namespace where the emulator runs. By default each run gets an empty one of its own. */
  enter?: string[]
  /** The emulator's `127.0.0.1:PORT` in that namespace. */
  host?: string
}

/** Real Terraform in a scratch folder, with no way out to a registry, a cloud or a metadata address. */
export function openTerraform({ enter = ['unshare', '-rn'], host = '127.0.0.1:9' }: TerraformOptions = {}) {
  const home = makeScratchFolder()
  const folder = path.join(home, 'work')
  const write = (name: string, text: string) => {
    mkdirSync(path.dirname(path.resolve(folder, name)), { recursive: true })
    writeFileSync(path.resolve(folder, name), text)
  }
  const user = { type: 'authorized_user', client_id: 'none', client_secret: 'none', refresh_token: 'none' }
  mkdirSync(folder)
  write('../terraformrc', `provider_installation {\n  filesystem_mirror {\n    path = "${TERRAFORM_PLUGINS}"\n  }\n}\n`)
  write('../credentials.json', JSON.stringify(user))
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    CHECKPOINT_DISABLE: '1',
    TF_INPUT: '0',
    TF_CLI_ARGS: '-no-color',
    TF_CLI_CONFIG_FILE: path.join(home, 'terraformrc'),
    // Even with a token, the provider walks the default credential chain. These end it early.
    GOOGLE_APPLICATION_CREDENTIALS: path.join(home, 'credentials.json'),
    GCE_METADATA_HOST: host,
  }

  return {
    write,
    /** A provider block that sends every call to the emulator. */
    googleProvider: `provider "google" {
      project                   = "demo-project"
      access_token              = "sandbox-token"
      universe_domain           = "emulator.test"
      container_custom_endpoint = "http://${host}/v1/"
      compute_custom_endpoint   = "http://${host}/compute/v1/"
      poll_interval             = "250ms"
    }\n`,
    run: (...args: string[]) =>
      new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
        const [program, ...rest] = [...enter, findProgram('terraform'), ...args]
        execFile(program, rest, { cwd: folder, env, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
          resolve({ status: error ? Number(error.code) : 0, stdout, stderr }),
        )
      }),
    remove: () => removeFolder(home),
  }
}
