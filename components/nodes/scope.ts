import type { ListQuery } from '../table/list-query'

/** The query for a resource's nodes. A cluster's include those of its pools. */
export function scopeOf({ id, category }: { id: string; category: string }): ListQuery {
  return category === 'cluster' ? { cluster: id } : { pool: id }
}
