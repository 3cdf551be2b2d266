import { execFile } from 'node:child_process'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { promisify } from 'node:util'

/** What the real `ansible-inventory` makes of a file. A warning counts as a failure. */
export async function readInventory(yaml: string) {
  const folder = await mkdtemp(path.join(tmpdir(), 'nodeyard-ansible-'))
  try {
    await writeFile(path.join(folder, 'inventory.yaml'), yaml)
    const options = {
      cwd: folder,
      env: { PATH: process.env.PATH, HOME: folder, LC_ALL: 'C.UTF-8' },
      maxBuffer: 1 << 26,
    }
    const { stdout, stderr } = await promisify(execFile)(
      'ansible-inventory',
      ['-i', 'inventory.yaml', '--list'],
      options,
    )
    if (stderr) throw new Error(stderr)
    return JSON.parse(stdout)
  } finally {
    await rm(folder, { recursive: true })
  }
}
