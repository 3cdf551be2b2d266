import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { Argument, type Command } from 'commander'
import { send } from '../client/api'

function parseBody(given: string): unknown {
  try {
    return JSON.parse(given)
  } catch {
    // The parser's own message quotes the text, which may hold credentials.
    throw new Error('The body is not valid JSON.')
  }
}

export function addRestCommand(program: Command): void {
  program
    .command('rest')
    .description('call any route of the API, and print its answer')
    .addArgument(new Argument('<method>').choices(['GET', 'POST', 'PATCH', 'PUT', 'DELETE']))
    .argument('<path>', 'under /api/v1, such as /people; /openapi.json lists them all')
    .argument('[body]', 'JSON, or - to read it from standard input')
    .action(async (method: string, path: string, body: string | undefined) => {
      const given = body === '-' ? await text(process.stdin) : body
      const route = `/${path.replace(/^\/?(api\/v1\/)?/, '')}`
      await pipeline(
        await send(method, route, {}, given === undefined ? undefined : parseBody(given)),
        process.stdout,
        { end: false },
      )
    })
}
