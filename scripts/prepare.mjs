// npm runs this before it packs, and in the clone that it makes to install from a git URL.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import path from 'node:path'
import { ensureBuilt, ROOT } from './checkout.mjs'

const { env } = process
const isGlobal = env.npm_config_global === 'true'
const isGitInstall = Boolean(env._PACOTE_NO_PREPARE_)
// It also runs it after `npm ci` in a checkout, where building is left to `npm start`.
const isOwnInstall = ['ci', 'install'].includes(env.npm_command) && env.npm_config_local_prefix === ROOT

if (!isOwnInstall || isGlobal || isGitInstall) ensureBuilt()

// A global install from git links its temporary clone into place, and the link would outlive the clone.
if (isGlobal && isGitInstall) {
  const installed = path.join(env.npm_config_global_prefix, 'lib/node_modules', env.npm_package_name)
  if (lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(installed) === ROOT) {
    unlinkSync(installed)
    mkdirSync(installed)
  }
}
