import { accountFor } from '../accounts/internal'
import type { Caller } from '../caller'
import { parseInput } from '../input'
import { writeImage } from './internal'
import { type ImageRefInput, imageRef } from './views'

export async function deleteImage(caller: Caller, accountId: string, input: ImageRefInput): Promise<void> {
  const account = await accountFor(caller, accountId, 'editor')
  const image = parseInput(imageRef, input)
  await writeImage(caller, account, { action: 'image.delete', image }, (keeper) => keeper.deleteImage(image))
}
