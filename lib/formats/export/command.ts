import type { CommandMapping } from '@/lib/core/formats'
import { isObject, type Json, joinPath, type Spec, withValueAt } from '@/lib/core/json'
import { normalise } from '@/lib/core/normalise'
import { shapeOf } from '@/lib/core/shape'
import type { Exportable, Written } from './prepare'

/** In single quotes a shell takes everything as it stands. A carriage return would not survive an editor. */
function quote(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  return `'${word.replace(/['\r]/g, (character) => (character === "'" ? `'\\''` : `'$'\\r''`))}'`
}

export function writeCommand({ kind, name, cloud }: Exportable, spec: Spec, mapping: CommandMapping): Written {
  const flags = mapping.write(spec)
  const lines = [{ name: 'name', value: cloud?.name ?? name }, ...flags].map(({ name: flag, value }) => {
    const isAttached = mapping.switches.includes(flag) || value?.startsWith('-')
    return value === undefined ? `--${flag}` : `--${flag}${isAttached ? '=' : ' '}${quote(value)}`
  })
  // What a command can say depends on the values, so the flags are read back to see what is missing.
  const said = flags.reduce(
    (sofar: Spec, flag) =>
      mapping.read(sofar, flag).reduce((next, { path, value }) => withValueAt(next, path, value), sofar),
    {},
  )
  const missing = lostPaths(spec, normalise(shapeOf(kind.schema), said).patch, '')
  return {
    text: `${[mapping.words.map(([word]) => word).join(' '), ...lines].join(' \\\n  ')}\n`,
    omissions: missing.map((path) => ({ path, message: 'The command has no way to say it.' })),
  }
}

function lostPaths(wanted: Json | undefined, said: Json | undefined, path: string): string[] {
  if (wanted === said || wanted === undefined || (wanted === false && said === undefined)) return []
  if (typeof wanted !== 'object' || !(isObject(said) || Array.isArray(said))) return [path]
  const parts = new Map(Object.entries(said))
  return Object.entries(wanted ?? {}).flatMap(([key, item]) => lostPaths(item, parts.get(key), joinPath(path, key)))
}
