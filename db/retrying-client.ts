import pg from 'pg'

const DEADLOCK = '40P01'

/** Sends a statement again when it has lost a deadlock. For statements outside a transaction. */
export class RetryingClient extends pg.Client {
  override query(...args: unknown[]): never {
    const reply: unknown = Reflect.apply(super.query, this, args)
    const again = (error: pg.DatabaseError): Promise<never> =>
      error.code === DEADLOCK ? this.query(...args) : Promise.reject(error)
    return (reply instanceof Promise ? reply.catch(again) : reply) as never
  }
}
