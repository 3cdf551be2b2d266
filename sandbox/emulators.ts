import type { StartEmulator } from './kit/emulator'

export const emulators: Record<string, () => Promise<{ start: StartEmulator }>> = {
  yandex: () => import('./yandex'),
  ack: () => import('./ack'),
}
