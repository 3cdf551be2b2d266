import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises'
import { isCloudError, isPassing } from '@/lib/core/cloud-error'
import type { DriverContext } from '@/lib/core/driver'

/** With this many callers at once, one listing is cheaper than a read for each. */
export const CROWD = 4
/** While there is a crowd, the reads of one key begin at least this far apart, so that each serves many. */
const GAP_MS = 50

/** A driver's client for one account. Only callers with the same context share reads. */
interface Client {
  context: DriverContext
}

interface Batch<Shared> {
  names: string[]
  callers: number
  reply: Promise<Shared>
}

/** The callers of one key. */
interface Line<Shared> {
  /** The read that has not begun, and can still be joined. */
  open?: Batch<Shared>
  /** How many callers have no answer yet. */
  waiting: number
  last: { beganAt: number; callers: number }
  forgetting?: NodeJS.Timeout
}

interface Question<Shared, Reply> {
  names: string[]
  read(names: string[]): Promise<Shared>
  /** Makes this caller's own answer of what all share. */
  answer?(shared: Shared): Reply | Promise<Reply>
}

function openBatch<Shared>(line: Line<Shared>, read: (names: string[]) => Promise<Shared>): Batch<Shared> {
  const isCrowded = Math.max(line.waiting, line.last.callers) >= CROWD
  const waitMs = isCrowded ? line.last.beganAt + GAP_MS - performance.now() : 0
  const batch: Batch<Shared> = {
    names: [],
    callers: 0,
    reply: (waitMs > 0 ? delay(waitMs) : nextTurn()).then(() => {
      if (line.open === batch) line.open = undefined
      line.last = { beganAt: performance.now(), callers: batch.callers }
      return read(batch.names)
    }),
  }
  return batch
}

function join<Shared>(
  line: Line<Shared>,
  { names, read }: Question<Shared, unknown>,
  maxNames: number,
): Promise<Shared> {
  if (!line.open || line.open.names.length + names.length > maxNames) line.open = openBatch(line, read)
  const batch = line.open
  batch.names.push(...names)
  batch.callers += 1
  return batch.reply.catch((error: unknown) => {
    // A refusal may concern only what another has asked for, as when that is gone or hidden from the key.
    const isRefusal = isCloudError(error) && !isPassing(error)
    if (isRefusal && batch.names.some((name) => !names.includes(name))) return read(names)
    throw error
  })
}

type Ask<Shared> = <Reply>(client: Client, key: string, question: Question<Shared, Reply>) => Promise<Reply>

function openLines<Shared>(maxNames = Number.POSITIVE_INFINITY): Ask<Shared> {
  const lines = new WeakMap<DriverContext, Map<string, Line<Shared>>>()
  return async <Reply>({ context }: Client, key: string, question: Question<Shared, Reply>) => {
    context.beforeSharedRead?.()
    const byKey = lines.get(context) ?? new Map<string, Line<Shared>>()
    const line = byKey.get(key) ?? { waiting: 0, last: { beganAt: 0, callers: 0 } }
    lines.set(context, byKey.set(key, line))
    clearTimeout(line.forgetting)
    line.waiting += 1
    try {
      const shared = await join(line, question, maxNames)
      return question.answer ? await question.answer(shared) : (shared as unknown as Reply)
    } finally {
      line.waiting -= 1
      if (line.waiting === 0) line.forgetting = setTimeout(() => byKey.delete(key), GAP_MS).unref()
    }
  }
}

type BatchedRead<Api, Shared> = <Reply = Shared>(
  api: Api,
  key: string,
  names: string[],
  answer?: Question<Shared, Reply>['answer'],
) => Promise<Reply>

/**
 * Makes one read of the names that callers ask for under one key at about the same time. It begins after all of them
 * have asked, so it is as fresh as their own would be. A lone caller waits for nobody. Nobody may alter the reply.
 */
export function batchReads<Api extends Client, Shared>(
  read: (api: Api, key: string, names: string[]) => Promise<Shared>,
  maxNames?: number,
): BatchedRead<Api, Shared> {
  const ask = openLines<Shared>(maxNames)
  return (api, key, names, answer) => ask(api, key, { names, read: (all) => read(api, key, all), answer })
}

const askAlike = openLines<unknown>()

/** The same for callers who would each send the very same request. */
export function readOnce<Reply>(client: Client, request: unknown[], send: () => Promise<Reply>): Promise<Reply> {
  return askAlike(client, JSON.stringify(request), { names: [], read: send })
}

/** For a call that takes many ids. Each caller gets those of its own rows that exist. */
export function readByIds<Api extends Client, Row>(
  read: (api: Api, ids: string[], place: string) => Promise<Row[]>,
  idOf: (row: Row) => string | undefined,
  maxIds: number,
): (api: Api, ids: string[], place?: string) => Promise<Row[]> {
  const readAll = batchReads((api: Api, place, ids) => read(api, [...new Set(ids)], place), maxIds)
  return async (api, ids, place = '') => {
    // Given no ids, such a call answers with every row.
    if (ids.length === 0) return []
    if (ids.length >= maxIds) return read(api, ids, place)
    const own = new Set<string | undefined>(ids)
    return readAll(api, place, ids, (rows) => rows.filter((row) => own.has(idOf(row))))
  }
}

/** For a call that lists all of one parent's rows. It serves a crowd, and whoever it lacks is read alone. */
export function readFromListing<Api extends Client, Row>(
  list: (api: Api, parent: string) => Promise<Row[]>,
  idOf: (row: Row) => string | undefined,
): <Alone>(api: Api, parent: string, id: string, readAlone: () => Promise<Alone>) => Promise<Row | Alone> {
  const readAll = batchReads(async (api: Api, parent, ids) => (new Set(ids).size >= CROWD ? list(api, parent) : []))
  return (api, parent, id, readAlone) =>
    readAll(api, parent, [id], async (rows) => rows.find((row) => idOf(row) === id) ?? readAlone())
}
