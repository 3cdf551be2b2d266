import { dispatch } from '../_rest/dispatch'
import { routes } from '../_routes'

async function handle(request: Request, { params }: { params: Promise<{ path: string[] }> }): Promise<Response> {
  return dispatch(routes, request, (await params).path)
}

export { handle as GET, handle as POST, handle as PATCH, handle as PUT, handle as DELETE }
