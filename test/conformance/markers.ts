/** Parts of a secret that no escaping changes, plain and in base64. */
export function markersOf(secret: string): string[] {
  const runs = secret.match(/[A-Za-z0-9+/]{40,}/g)?.slice(1, 3) ?? []
  return [...(runs.length > 0 ? runs : [secret]), Buffer.from(secret).toString('base64')]
}
