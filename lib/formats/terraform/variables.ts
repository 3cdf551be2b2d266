import { didYouMean } from '@/lib/core/words'
import { loadingRank, loadsByItself } from '../file-names'
import type { Findings } from '../found'
import type { Budget } from '../hcl/budget'
import { valueFrom } from '../hcl/convert'
import { evaluate, type Scope } from '../hcl/evaluate'
import type { HclParser } from '../hcl/parser'
import { namesIn } from '../hcl/syntax'
import { byText, EvaluationError, type Value } from '../hcl/value'
import { entriesAt, type Place, ReadError, type SourceFile } from '../source'
import { parseYaml } from '../yaml/parse'
import type { Inputs } from './instance'
import { folderOf, type Module } from './modules'

export interface VariableSources {
  /** The tfvars among the files. Terraform loads some of them by their names. */
  found: SourceFile[]
  /** As `-var-file`. */
  chosen: SourceFile[]
  /** As `-var`. */
  given: Record<string, string>
}

type Assignment = { at: Place; value(): Value }

/** The values of root modules' variables, in Terraform's order of precedence. */
export class Variables {
  readonly #parsed = new Map<SourceFile, [string, Assignment][]>()
  readonly #constants: Scope

  constructor(
    private readonly sources: VariableSources,
    private readonly parser: HclParser,
    private readonly findings: Findings,
    budget: Budget,
  ) {
    this.#constants = {
      budget,
      lookup(_name, at) {
        throw new EvaluationError("A variable's value cannot refer to anything. Put text in quotes.", at)
      },
    }
  }

  inputsFor(root: Module): Inputs {
    const automatic = this.sources.found
      .filter((file) => loadsByItself(file.path) && folderOf(file) === root.folder)
      .sort((a, b) => loadingRank(a.path) - loadingRank(b.path) || byText(a.path, b.path))
    const assignments = new Map([...automatic, ...this.sources.chosen].flatMap((file) => this.#assignmentsIn(file)))
    const declared = root.blocks.flatMap(({ type, labels }) => (type === 'variable' ? labels : []))
    // A misspelt name would leave the variable at its default.
    for (const [name, { at }] of [...assignments].filter(([key]) => !root.find('variable', key)).slice(0, 50)) {
      const hint = didYouMean(name, declared)
      if (hint) this.findings.warn(`No variable "${name}" is declared.${hint}`, at)
    }

    return (name, declaration) => {
      const text = Object.hasOwn(this.sources.given, name) ? this.sources.given[name] : undefined
      if (text === undefined) return assignments.get(name)?.value()
      const type = declaration?.body().attributes.get('type')?.value
      const isPrimitive = type !== undefined && ['string', 'number', 'bool'].includes(namesIn(type)[0] ?? '')
      if (isPrimitive || !/^\s*[[{]/.test(text)) return text
      return evaluate(this.parser.expression(text, { file: `the value of ${name}`, line: 1 }), this.#constants)
    }
  }

  #assignmentsIn(file: SourceFile): [string, Assignment][] {
    const assignments = this.#parsed.get(file) ?? this.findings.attempt(() => this.#parse(file)) ?? []
    this.#parsed.set(file, assignments)
    return assignments
  }

  #parse(file: SourceFile): [string, Assignment][] {
    if (file.text.trimStart().startsWith('{')) {
      return entriesAt(parseYaml(file)[0]).map(([name, node]) => [name, { at: node.at, value: () => valueFrom(node) }])
    }
    const { attributes, blocks } = this.parser.file(file)
    if (blocks[0]) throw new ReadError('A file of variables holds lines of the form name = value.', blocks[0].at)
    return [...attributes].map(([name, { at, value }]) => [name, { at, value: () => evaluate(value, this.#constants) }])
  }
}
