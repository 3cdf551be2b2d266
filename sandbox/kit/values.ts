export const minorOf = (version: string): number => Number(version.split('.')[1])

/** ISO 8601, in whole seconds. */
export const isoTime = (at: number): string => new Date(at).toISOString().replace(/\.\d+/, '')
