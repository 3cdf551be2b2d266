import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query'
import { getJson } from './get-json'

/** The queries under this key are fetched again whenever the server reports a change. */
export const LIVE = 'live'

/** Ages pass and rows go stale without any write, so no change is reported for them. */
const AT_REST_MS = 30_000

export interface Listed<Item> {
  items: Item[]
  total: number
  nextCursor: string | null
}

/** What a REST route answers, kept current. `initial` is the same view, from the server's render. */
export function useLive<View>(url: string, initial?: View, enabled = true): UseQueryResult<View> {
  return useQuery<View>({
    queryKey: [LIVE, url],
    queryFn: ({ signal }) => getJson<View>(url, signal),
    enabled,
    initialData: initial,
    placeholderData: keepPreviousData,
    refetchInterval: AT_REST_MS,
    // Otherwise a page that is opened again would show its old rows in place of the server's newer ones.
    gcTime: 0,
  })
}

/** For the subject of a page, which the server always supplies. */
export function useLiveView<View>(url: string, initial: View, enabled = true): View {
  return useLive(url, initial, enabled).data ?? initial
}
