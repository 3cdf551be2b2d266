export function encodeText(text: string): string {
  return btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''))
}

/** `undefined` unless encoding the result gives the same again. */
export function decodeText(encoded: string): string | undefined {
  try {
    const text = new TextDecoder().decode(Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0)))
    return encodeText(text) === encoded ? text : undefined
  } catch {
    return undefined
  }
}
