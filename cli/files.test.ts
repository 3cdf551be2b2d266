import { writeFileSync } from 'node:fs'
import { expect, it, onTestFinished, vi } from 'vitest'
import { gkePool } from '@/test/formats/check'
import { makeScratchFolder, removeFolder } from '@/test/scratch'
import { readPaths } from './files'

it('takes TF_VAR_ over a default, and a file of variables or --var over that', async () => {
  const folder = makeScratchFolder()
  onTestFinished(() => {
    vi.unstubAllEnvs()
    removeFolder(folder)
  })
  writeFileSync(`${folder}/main.tf`, `variable "size" { default = 1 }\n${gkePool('node_count = var.size')}`)
  const size = async (flags = {}) => (await readPaths([folder], flags)).resources[0].spec.nodeCount
  vi.stubEnv('TF_VAR_size', '2')
  vi.stubEnv('TF_VAR_siez', 'of another module')
  expect([await size(), await size({ var: ['size=4'] })]).toEqual([2, 4])
  writeFileSync(`${folder}/terraform.tfvars`, 'size = 3')
  expect(await size()).toBe(3)
})
