/** Resolves on Ctrl-C or SIGTERM. Later ones are ignored, since npm and a terminal may each send the same one. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve())
  })
}
