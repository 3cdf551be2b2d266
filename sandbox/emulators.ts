import type { StartEmulator } from './kit/emulator'

export const emulators: Record<string, () => Promise<{ start: StartEmulator }>> = {
  gke: () => import('./gke'),
  yandex: () => import('./yandex'),
  ack: () => import('./ack'),
  tke: () => import('./tke'),
}
