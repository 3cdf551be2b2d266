import { hash } from 'node:crypto'

/** Tells whether an observation has changed, without reading back what was stored of it. */
export function digestOf(observation: object): string {
  return hash('sha1', JSON.stringify(observation), 'base64')
}
