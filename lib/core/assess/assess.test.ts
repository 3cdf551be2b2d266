import { describe, expect, it } from 'vitest'
import { countDestroyed } from '../plan-effects'
import { assessPlan, breaksProtection } from './assess'
import { completeEffects } from './complete'

const [A, B] = ['a', 'b'].map((name) => ({ cloudId: name, name }))
const loss = (given = {}) => ({
  fate: 'deleted',
  count: 1,
  nodes: [A],
  pickedBy: 'nodeyard',
  providerDrains: false,
  diskCount: 1,
  ...given,
})
const pod = (name: string, given = {}) => ({
  name,
  nodeId: 'a',
  hasController: true,
  hasEmptyDir: false,
  spentBudgets: [],
  ...given,
})
const reached = (...pods) => ({
  clusterId: 'demo',
  nodes: { a: { name: 'a', cordoned: false }, b: { name: 'b', cordoned: true } },
  pods,
})
const SILENT = { obstacle: 'It did not answer.' }
const UNNAMED = { nodes: undefined, pickedBy: 'provider' }

const assess = (effects: object, given = {}) =>
  assessPlan({
    action: 'update',
    name: 'web',
    isCluster: false,
    role: 'operator',
    effects,
    removesResource: false,
    kubernetes: reached(),
    skipDrain: false,
    ...given,
  })
const sentences = ({ consequences }) => consequences.map(({ text }) => text).join(' ')

describe('who drains', () => {
  it.each([
    ['Nodeyard, where it reaches named nodes', {}, {}, true, []],
    ['Nodeyard, even where the provider would', { providerDrains: true }, {}, true, []],
    ['nobody, out of reach', {}, { kubernetes: SILENT }, false, ['no-drain']],
    ['the provider, out of reach', { providerDrains: true }, { kubernetes: SILENT }, false, []],
    ['nobody, where the provider picks', UNNAMED, {}, false, ['no-drain']],
    ['the provider, where it picks', { ...UNNAMED, providerDrains: true }, {}, false, []],
    ['nobody, once the drain is skipped', {}, { skipDrain: true }, false, ['no-drain']],
    ['the provider, in a roll', { fate: 'rolled', providerDrains: true, pickedBy: 'change' }, {}, false, []],
    ['nobody has to, outside a cluster', {}, { kubernetes: null }, false, []],
    [
      'nobody, where the cluster goes too',
      {},
      { action: 'delete', isCluster: true },
      false,
      ['no-drain', 'destroy:web'],
    ],
  ])('%s', (_case, lost, facts, drains, confirmations) => {
    const assessment = assess({ nodes: [loss(lost)] }, facts)
    expect(assessment.stepsBefore.map(({ type }) => type)).toEqual(drains ? ['nodeyard.drain'] : [])
    expect(assessment.confirmations.map(({ id }) => id)).toEqual(confirmations)
  })

  it('lifts its own cordon from a machine that comes back, and nobody else’s', () => {
    const { stepsAfter } = assess({ nodes: [loss({ fate: 'rebuilt', count: 2, nodes: [A, B] })] })
    expect(stepsAfter).toMatchObject([{ input: { names: ['a'], cordoned: false } }])
  })
})

describe('the pods', () => {
  const kubernetes = reached(
    pod('shop/api', { hasEmptyDir: true, spentBudgets: ['shop/api'] }),
    pod('shop/web'),
    pod('shop/debug', { hasController: false }),
    pod('shop/elsewhere', { hasController: false, nodeId: 'b' }),
  )

  it('are counted, and those that nothing brings back are named and confirmed', () => {
    const assessment = assess({ nodes: [loss()] }, { kubernetes })
    for (const words of [
      '2 pods move',
      '1 pod loses its emptyDir data: shop/api',
      'not come back: shop/debug.',
      'budget shop/api allows no',
    ])
      expect(sentences(assessment)).toContain(words)
    expect(assessment.confirmations.map(({ id }) => id)).toEqual(['lose-pods'])
    expect(assessment.stepsBefore[0].input.losablePods).toEqual(['shop/debug'])
  })

  it('may be any of the pool’s where the provider picks, and are lost without a drain too', () => {
    expect(sentences(assess({ nodes: [loss(UNNAMED)] }, { kubernetes }))).toContain('shop/debug and shop/elsewhere')
    const { confirmations } = assess({ nodes: [loss()] }, { kubernetes, skipDrain: true })
    expect(confirmations.map(({ id }) => id)).toEqual(['no-drain', 'lose-pods'])
  })
})

it.each([
  ['a label', 'update', {}, 3, [], 'operator', false],
  ['a shrink', 'update', { nodes: [loss()] }, 2, [], 'operator', false],
  ['a shrink to zero', 'update', { nodes: [loss()] }, 0, [], 'operator', true],
  ['a shrink with data disks', 'update', { nodes: [loss()], disks: ['data'] }, 2, ['destroy:web'], 'operator', true],
  ['a dropped zone', 'update', { nodes: [loss({ pickedBy: 'change' })] }, 2, ['destroy:web'], 'editor', true],
  ['a chosen node', 'verb', { nodes: [loss({ pickedBy: 'person' })] }, 2, ['destroy:web'], 'operator', false],
  ['the last chosen node', 'verb', { nodes: [loss({ pickedBy: 'person' })] }, 0, ['destroy:web'], 'operator', true],
  [
    'a rebuild',
    'verb',
    { nodes: [loss({ pickedBy: 'person', fate: 'rebuilt' })], disks: ['root'] },
    3,
    ['destroy:web'],
    'editor',
    false,
  ],
  ['a clean-up', 'clean-up', { parts: ['a NAT gateway'] }, 3, ['destroy:web'], 'editor', true],
  ['a deletion', 'delete', {}, 0, ['destroy:web'], 'editor', true],
  ['a replacement', 'replace', {}, 3, ['destroy:web'], 'editor', true],
  ['a purchase', 'update', { prepaid: { what: '1 machine' } }, 4, ['prepaid'], 'operator', false],
  ['an overcommit', 'update', { shortages: ['No memory.'] }, 4, ['overcommit'], 'operator', false],
  ['a stop', 'verb', { stopsCluster: true }, 3, ['stop:web'], 'operator', false],
  ['an evicting taint', 'update', { evictingTaints: ['a:NoExecute'] }, 3, ['no-drain'], 'operator', false],
])('%s', (_case, action, effects, nodesAfter, confirmations, role, isRefusedByProtection) => {
  const assessment = assess(effects, { action })
  expect([assessment.confirmations.map(({ id }) => id), assessment.role]).toEqual([confirmations, role])
  expect(breaksProtection({ action, effects, nodesBefore: 3, nodesAfter })).toBe(isRefusedByProtection)
})

describe('a driver’s report is completed', () => {
  const pool = (...taints) => ({ machine: { disks: [{}, {}] }, taints })
  const complete = (reported: object, given: object) =>
    completeEffects(
      reported,
      { observed: { nodes: [A, B] }, nodesBefore: 2, before: pool(), after: pool(), ...given },
      false,
    )

  it('with the nodes that it left out, as undrained', () => {
    const effects = complete({}, { nodesStaying: 1 })
    expect(effects.nodes).toMatchObject([{ count: 1, nodes: undefined, pickedBy: 'provider', providerDrains: false }])
    expect(countDestroyed(effects)).toEqual({ nodes: 1, disks: 2 })
    expect(complete({ nodes: [loss()] }, { nodesStaying: 0, after: undefined }).nodes[1]).toMatchObject({
      nodes: [B],
      pickedBy: 'change',
    })
  })

  it('with none where a pool that is short of nodes aims lower', () => {
    expect(complete({}, { nodesBefore: 5, nodesStaying: 3 }).nodes).toEqual([])
  })

  it('with a new taint that evicts, and no other', () => {
    const [held, added, mild] = [
      ['a', 'NoExecute'],
      ['b', 'NoExecute'],
      ['c', 'NoSchedule'],
    ].map(([key, effect]) => ({ key, value: '', effect }))
    const effects = complete({}, { nodesStaying: 2, before: pool(held), after: pool(held, added, mild) })
    expect(effects.evictingTaints).toEqual(['b:NoExecute'])
  })
})

it.each([
  [[loss({ fate: 'detached', pickedBy: 'change' })], 'This takes 1 node out of the cluster.'],
  [
    [loss({ pickedBy: 'change' }), loss({ fate: 'detached', nodes: [B] })],
    'This destroys 1 node, and cannot be undone. It also takes 1 node out of the cluster.',
  ],
])('does not ask to destroy a machine that stays', (nodes, text) => {
  expect(assess({ nodes }).confirmations).toEqual([{ id: 'destroy:web', text, typed: 'web' }])
})
