import { Fragment, type ReactNode } from 'react'

/** A long path breaks after a dot or an underscore, not inside a word. */
export function breakable(path: string): ReactNode {
  return [...path.split(/(?<=[._])/).entries()].map(([position, piece]) => (
    <Fragment key={position}>
      {piece}
      <wbr />
    </Fragment>
  ))
}
