export type Tone = 'neutral' | 'good' | 'busy' | 'warn' | 'bad' | 'sand'

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-faint',
  good: 'text-good',
  busy: 'text-busy',
  warn: 'text-warn',
  bad: 'text-bad',
  sand: 'text-sand',
}

export const TONE_TINT: Record<Tone, string> = {
  neutral: 'bg-hover',
  good: 'bg-good-tint',
  busy: 'bg-busy-tint',
  warn: 'bg-warn-tint',
  bad: 'bg-bad-tint',
  sand: 'bg-sand-tint',
}
