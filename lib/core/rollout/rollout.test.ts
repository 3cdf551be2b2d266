import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { kindOf } from '@/lib/providers/specs'
import { changesOf } from '../edit'
import { applyPatch } from '../merge'
import { shapeOf } from '../shape'
import { beyondReview } from './differences'
import { judgeHealth } from './health'
import { reverseChanges } from './reversal'
import { assignWaves } from './waves'
import { isWithinWindow } from './window'

const kind = kindOf('gke-node-pool')
const shape = shapeOf(kind.schema)
const labelled = (labels, more = {}) => ({ nodeConfig: { labels }, ...more })

describe('waves', () => {
  const pool = (env?: string, needs = []) => ({ labels: env ? { env } : null, needs, isStaged: true })
  const wavesOf = (candidates, waves = {}) =>
    assignWaves(candidates, { first: 1, size: 2, orderBy: null, ...waves }).map(({ wave }) => wave)

  it('begins with a canary, and lets what touches no node ride along', () => {
    expect(wavesOf([pool(), pool(), pool(), pool()])).toEqual([1, 2, 2, 3])
    expect(wavesOf([pool(), pool(), { ...pool(), isStaged: false }])).toEqual([1, 2, 1])
  })

  it('goes by a label, and takes a control plane just before its first pool', () => {
    const orderBy = { label: 'env', values: ['dev', 'prod'] }
    expect(wavesOf([pool('prod', [3]), pool('other'), pool('dev'), pool(), pool('prod')], { orderBy })).toEqual([
      3, 4, 1, 2, 2,
    ])
  })

  it('never puts an item beside or before what it needs, nor more in a wave than its size', () => {
    const candidate = fc.record({
      env: fc.constantFrom('dev', 'prod', undefined),
      needs: fc.array(fc.nat(), { maxLength: 2 }),
      isStaged: fc.boolean(),
    })
    const property = fc.property(
      fc.array(candidate, { maxLength: 30 }),
      fc.integer({ min: 1, max: 4 }),
      (given, size) => {
        const candidates = given.map(({ env, needs, isStaged }, index) => ({
          ...pool(env, index > 0 ? needs.map((n) => n % index) : []),
          isStaged,
        }))
        const waves = wavesOf(candidates, { size, orderBy: { label: 'env', values: ['dev', 'prod'] } })
        for (const [index, { needs }] of candidates.entries()) {
          for (const needed of needs) expect(waves[needed]).toBeLessThan(waves[index])
          expect(
            candidates.filter(({ isStaged }, other) => isStaged && waves[other] === waves[index]).length,
          ).toBeLessThanOrEqual(size)
        }
      },
    )
    fc.assert(property, { seed: 21 })
  })
})

it.each([
  ['2027-01-08T21:00:00Z', true],
  ['2027-01-08T20:59:00Z', false],
  ['2027-01-09T02:59:00Z', true],
  ['2027-01-09T03:00:00Z', false],
  ['2027-01-09T21:30:00Z', false],
  ['2027-01-08T02:00:00Z', false],
  ['2027-07-09T20:00:00Z', true],
])('holds %s to Friday night in Berlin, in winter and summer', (at, isWithin) => {
  expect(isWithinWindow({ days: ['fri'], from: '22:00', to: '04:00', timeZone: 'Europe/Berlin' }, new Date(at))).toBe(
    isWithin,
  )
})

it('lets a wave pass only when it is known to be healthy', () => {
  const well = { phase: 'ready', reason: null, nodes: [], pendingPods: { before: 2, now: 2 }, waitedMs: 0 }
  const node = (health, healthSource, forMs = 0) => ({
    nodes: [{ name: 'n', health, healthSource, reason: null, forMs }],
  })
  const late = { waitedMs: 3_600_000 }
  const reviewed = { sinceReviewMs: 60_000, hasHealthyNode: true }
  const cases = [
    [{}, 'passed'],
    [{ pendingPods: { before: null, now: 9 } }, 'passed'],
    [{ pendingPods: { before: 2, now: 3 } }, 'waiting'],
    [{ pendingPods: { before: 2, now: 3 }, ...late }, 'failed'],
    [{ pendingPods: { before: 2, now: null } }, 'waiting'],
    [{ phase: 'unknown' }, 'waiting'],
    [{ phase: 'degraded' }, 'failed'],
    [node('unhealthy', 'provider'), 'failed'],
    [node('unhealthy', 'kubernetes'), 'waiting'],
    [node('unhealthy', 'kubernetes', 600_000), 'failed'],
    [{ ...node('unhealthy', 'provider', 600_000), phase: 'degraded', ...reviewed }, 'passed'],
    [{ ...node('unhealthy', 'provider', 600_000), ...reviewed, hasHealthyNode: false }, 'failed'],
    [{ ...node('unhealthy', 'provider', 30_000), ...reviewed }, 'failed'],
    [node('pending', 'provider'), 'waiting'],
    [{ ...node('unknown', 'provider'), ...late }, 'failed'],
  ]
  expect(cases.map(([facts]) => judgeHealth({ ...well, ...facts }).state)).toEqual(cases.map(([, state]) => state))
})

it('tells what goes beyond a review, entry by entry', () => {
  const planOf = (before, after, more = {}) => ({
    ...{
      action: 'update',
      role: 'editor',
      effects: {},
      steps: [],
      confirmations: [],
      nodesBefore: 3,
      nodesAfter: 3,
      isPreview: false,
    },
    changes: changesOf(kind, before, after),
    ...more,
  })
  const reviewed = planOf(labelled({ a: '1' }), labelled({ a: '2' }))
  const beyond = (before, after, more?) => beyondReview(shape, reviewed, planOf(before, after, more)).join()
  expect(beyond(labelled({ a: '1', b: '1' }), labelled({ a: '2', b: '1' }))).toBe('')
  expect(beyond(labelled({ a: '1', b: '1' }), labelled({ a: '2' }))).toMatch(/change more of .*labels/i)
  expect(beyond({}, {}, { effects: { nodes: [{ fate: 'deleted', count: 2, diskCount: 0 }] } })).toBe(
    'destroy 2 nodes (reviewed: 0)',
  )
  const losing = (fate) => planOf({}, {}, { effects: { nodes: [{ fate, count: 1, diskCount: 0 }] } })
  expect(beyondReview(shape, losing('detached'), losing('deleted'))).toEqual(['destroy 1 node (reviewed: 0)'])
  expect(beyondReview(shape, reviewed, losing('detached'))).toEqual(['detach 1 node (reviewed: 0)'])
  expect(beyond({}, {}, { confirmations: [{ id: 'lose-pods' }] })).toContain('"lose-pods"')
  expect(beyond({}, {}, { action: 'replace' })).toContain('replace it')
})

it('reverses only what nobody has changed since, and no upgrade', () => {
  const before = labelled({ a: '1', b: '1' }, { nodeCount: 1, version: '1.33.1' })
  const changes = changesOf(kind, before, labelled({ a: '2', b: '2', c: '2' }, { nodeCount: 2, version: '1.34.1' }))
  const present = labelled({ a: '2', b: 'theirs', c: '2', d: 'theirs' }, { nodeCount: 5, version: '1.34.1' })
  const { patch, kept, irreversible } = reverseChanges(kind, changes, present)
  expect(applyPatch(shape, present, patch)).toEqual({ ...present, ...labelled({ a: '1', b: 'theirs', d: 'theirs' }) })
  expect([kept.length, irreversible]).toEqual([2, ['Kubernetes version']])
})
