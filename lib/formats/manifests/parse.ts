import { ReadError, type Source, type SourceFile } from '../source'
import { parseYaml } from '../yaml/parse'

/** Parses a manifest, and names the cause where a parser would only name a symptom. */
export function parseManifest(file: SourceFile): Source[] {
  const { path, text } = file
  const refuse = (message: string, offset: number): never => {
    throw new ReadError(message, { file: path, line: text.slice(0, offset).split('\n').length })
  }
  // Text that was copied from a web page often has.
  const emptySpec = text.search(/^spec:[ \t]*\n(?!(kind|name|account|delete):)\w/m)
  if (emptySpec >= 0 && !/^[ \t]+\w/m.test(text)) {
    refuse('The lines have lost their indentation, which leaves "spec" empty. Indent them again.', emptySpec)
  }
  try {
    return parseYaml({ path, text: withoutTabs(text) })
  } catch (error) {
    const comment = text.search(/^[ \t]*\/\//m)
    if (comment >= 0) refuse('Neither JSON nor YAML has // comments. Remove this one, or start it with #.', comment)
    const template = text.search(/(^|[:-] )[ \t]{0,200}\{\{/m)
    if (template < 0) throw error
    return refuse('This is a template. Render it first, as "helm template" does, and import the result.', template)
  }
}

/** YAML forbids tabs for indenting. Their meaning is plain where nothing else indents, and no block of text holds them. */
function withoutTabs(text: string): string {
  const isAmbiguous = /^ +[^\s#]/m.test(text) || /[:-][ \t]+[|>][-+\d]*[ \t]*$/m.test(text)
  return isAmbiguous ? text : text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length))
}
