import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readInventory } from '@/test/ansible'
import { has } from '@/test/needs'
import { ansibleInventory, type InventoryNode } from './ansible'

const node = (given: Partial<InventoryNode>): InventoryNode => ({
  id: 'id',
  name: 'web-1',
  account: 'lab',
  cluster: null,
  pool: 'web',
  zone: null,
  privateIps: [],
  publicIps: [],
  variables: {},
  ...given,
})

const written = async (nodes: InventoryNode[]) => [...(await ansibleInventory(nodes))].join('')

describe.skipIf(!has('ansible'))('the Ansible inventory, as ansible-inventory reads it', () => {
  test('any value stays the same text, and a template is marked as not to be run', async () => {
    const unit = fc.oneof(
      fc.constantFrom(...`'"\\:#,[]&*!|>%@\` \t\n-\u0085\u2028\u007f\ufeff}`),
      fc.string({ unit: 'grapheme', maxLength: 1 }),
    )
    const values = ['no', '010', '1:30', 'null', '', ...fc.sample(fc.string({ unit }), { seed: 4, numRuns: 300 })]
    const variables = Object.fromEntries(values.map((text, index) => [`v${index}`, text]))
    const template = '{{ lookup("pipe", "id") }}'
    const { _meta } = await readInventory(await written([node({ variables: { ...variables, template } })]))
    expect(_meta.hostvars['web-1']).toEqual({ ...variables, template: { __ansible_unsafe: template } })
  })

  test('no two nodes or groups merge, whatever their names', async () => {
    const inventory = await readInventory(
      await written([
        node({ id: 'a', account: 'a-b', privateIps: ['fd00::1', '10.0.0.1'] }),
        node({ id: 'b', account: 'a_b', publicIps: ['203.0.113.7'] }),
        node({ id: 'c', account: 'a_b' }),
        node({ name: '-x[1:3]:22', cluster: 'prod', pool: null }),
      ]),
    )
    expect(inventory).toMatchObject({
      pool_a_b_web: { hosts: ['web-1_a-b'] },
      pool_a_b_web_2: { hosts: ['web-1_a_b_b', 'web-1_a_b_c'] },
      cluster_lab_prod: { hosts: ['_x_1_3__22'] },
      _meta: {
        hostvars: { 'web-1_a-b': { ansible_host: '10.0.0.1' }, 'web-1_a_b_b': { ansible_host: '203.0.113.7' } },
      },
    })
  })

  test('no nodes make an empty inventory', async () => {
    expect((await readInventory(await written([])))._meta.hostvars).toEqual({})
  })
})
