'use server'

import type { Outcome } from '@/components/data/outcome'
import { deleteImage } from '@/lib/services/images/delete'
import type { ImageRefInput } from '@/lib/services/images/views'
import { act } from '../_lib/act'

export async function deleteImageAction(accountId: string, image: ImageRefInput): Promise<Outcome<void>> {
  return act('delete image', (caller) => deleteImage(caller, accountId, image))
}
