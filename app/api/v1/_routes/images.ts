import { deleteImage } from '@/lib/services/images/delete'
import { listImages } from '@/lib/services/images/list'
import { uploadImage } from '@/lib/services/images/upload'
import { imageLibraryView, imageRef } from '@/lib/services/images/views'
import { route } from '../_rest/route'

export const imageRoutes = [
  route({
    method: 'GET',
    path: '/accounts/{id}/images',
    summary: "List an account's base images",
    answers: imageLibraryView,
    handle: ({ caller, id }) => listImages(caller, id),
  }),
  route({
    method: 'PUT',
    path: '/accounts/{id}/images',
    summary: 'Upload a base image: the body is the file itself, with a Content-Length',
    query: imageRef,
    async handle({ caller, id, query, request }) {
      const content = (request.body ?? new Blob().stream()).values()
      try {
        await uploadImage(caller, id, query, { sizeBytes: Number(request.headers.get('content-length')), content })
      } finally {
        void discard(content)
      }
    },
  }),
  route({
    method: 'DELETE',
    path: '/accounts/{id}/images',
    summary: 'Delete a base image that nothing uses',
    query: imageRef,
    handle: ({ caller, id, query }) => deleteImage(caller, id, query),
  }),
]

/** A browser reads a refusal only once it has sent the whole file. */
async function discard(rest: AsyncIterator<unknown>): Promise<void> {
  try {
    while (!(await rest.next()).done);
  } catch {
    // The client hung up, so nobody waits for the answer.
  }
}
