import { accountFor } from '../accounts/internal'
import type { Caller } from '../caller'
import { imageKeeperOf } from './internal'
import type { ImageLibraryView } from './views'

/** Straight from the provider, as the inventory holds no images. */
export async function listImages(caller: Caller, accountId: string): Promise<ImageLibraryView> {
  return (await imageKeeperOf(await accountFor(caller, accountId, 'viewer'))).listImages()
}
