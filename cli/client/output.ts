import { styleText } from 'node:util'

type Colour = 'red' | 'yellow' | 'green' | 'bold' | 'dim'

export function paint(colour: Colour, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text
}

/** Names and reasons come from clouds and colleagues, and must not be able to steer the terminal. */
export function plain(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ')
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2))
}

export type Columns<Row> = Record<string, (row: Row) => string | number | null | undefined>

export function printTable<Row>(rows: Row[], columns: Columns<Row>): void {
  const cells = [
    Object.keys(columns),
    ...rows.map((row) => Object.values(columns).map((cell) => plain(String(cell(row) ?? '')) || '-')),
  ]
  const widths = Object.keys(columns).map((_name, index) =>
    cells.reduce((widest, line) => Math.max(widest, line[index]?.length ?? 0), 0),
  )
  const lines = cells.map((line) =>
    line
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  )
  console.log(lines.join('\n'))
}
