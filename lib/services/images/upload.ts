import { accountFor } from '../accounts/internal'
import type { Caller } from '../caller'
import { ServiceError } from '../errors'
import { parseInput } from '../input'
import { writeImage } from './internal'
import { type ImageRefInput, imageRef } from './views'

/** Passes the content on as it arrives, so its size costs the server neither memory nor disk. */
export async function uploadImage(
  caller: Caller,
  accountId: string,
  input: ImageRefInput,
  { sizeBytes, content }: { sizeBytes: number; content: AsyncIterable<Uint8Array> },
): Promise<void> {
  const account = await accountFor(caller, accountId, 'editor')
  const image = parseInput(imageRef, input)
  if (!Number.isSafeInteger(sizeBytes) || sizeBytes <= 0) {
    throw new ServiceError('malformed', 'The image is empty, or was sent without a Content-Length.')
  }
  await writeImage(caller, account, { action: 'image.upload', image, detail: { sizeBytes } }, (keeper) =>
    keeper.uploadImage({ ...image, sizeBytes, content }),
  )
}
