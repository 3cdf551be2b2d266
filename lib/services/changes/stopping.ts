import { channel } from 'node:diagnostics_channel'
import { setMaxListeners } from 'node:events'

// The web process and its routes are bundled apart, and a named channel is the same one in both.
const stops = channel('nodeyard.stopping')
const stop = new AbortController()
stops.subscribe(() => stop.abort())
setMaxListeners(0, stop.signal)

/** Aborts once the server is stopping, which waits for every reply. */
export const stopping: AbortSignal = stop.signal

export const announceStop = (): void => stops.publish(undefined)
