import type { Filter } from '../table/filters'

export function accountFilter(names: string[]): Filter {
  return { key: 'account', label: 'Account', all: 'All accounts', options: names }
}
