import { readFileSync } from 'node:fs'
import { parse } from 'yaml'
import type { Spec } from '@/lib/core/json'
import { kindOf } from '@/lib/providers/specs'
import { emulatedWorld } from '../conformance/subject'
import { ROOT } from '../scratch'
import type { FailureSubject } from './rig'

/** A kind's example, on an emulator whose operations end at once. */
export function example(kind: string, update: Spec, more: Spec = {}): FailureSubject {
  const { spec } = parse(readFileSync(`${ROOT}/examples/${kind}.yaml`, 'utf8'))
  return { kind, spec: { ...spec, ...more }, update, start: () => emulatedWorld(kindOf(kind).provider, 0) }
}
