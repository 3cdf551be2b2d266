import { didYouMean } from '@/lib/core/words'
import { loadingRank, loadsByItself } from '../file-names'
import type { Findings } from '../found'
import type { Given } from '../given'
import type { Budget } from '../hcl/budget'
import { valueFrom } from '../hcl/convert'
import { evaluate } from '../hcl/evaluate'
import type { HclParser } from '../hcl/parser'
import type { Scope } from '../hcl/scope'
import { byText, EvaluationError, Unknown, type Value } from '../hcl/value'
import { entriesAt, type Place, ReadError, type SourceFile, sourceOf } from '../source'
import { parseYaml } from '../yaml/parse'
import { isPrimitive, type Outside } from './instance'
import { folderOf, type Module } from './modules'

export interface VariableSources {
  /** The tfvars among the files. Terraform loads some of them by their names. */
  found: SourceFile[]
  /** As `-var-file`. */
  chosen: SourceFile[]
  given: Given
  environment: Record<string, string>
}

type Assignment = { at: Place; value(): Value }

/** The values of root modules' variables, in Terraform's order of precedence. */
export class Variables {
  readonly #parsed = new Map<SourceFile, [string, Assignment][]>()
  readonly #constants: Scope

  constructor(
    private readonly sources: VariableSources,
    private readonly modules: Module[],
    private readonly parser: HclParser,
    private readonly findings: Findings,
    budget: Budget,
  ) {
    const refuse = (_name: string, at: Place): never => {
      throw new EvaluationError("A variable's value cannot refer to anything. Put text in quotes.", at)
    }
    this.#constants = { budget, lookup: refuse, fileText: refuse }
  }

  /** Beside other root modules, a name is asked for under its folder, as each may need its own value. */
  outsideOf(root: Module, isAlone: boolean): Outside {
    const automatic = this.sources.found
      .filter((file) => loadsByItself(file.path) && folderOf(file) === root.folder)
      .sort((a, b) => loadingRank(a.path) - loadingRank(b.path) || byText(a.path, b.path))
    const assignments = new Map([...automatic, ...this.sources.chosen].flatMap((file) => this.#assignmentsIn(file)))
    this.#refuseMisspelt(root, assignments)
    const { given, environment } = this.sources
    const inherited = (name: string): string | undefined =>
      assignments.has(name) || !Object.hasOwn(environment, name) ? undefined : environment[name]
    const qualified = (name: string): string => (isAlone ? name : `${root.folder}:${name}`)
    const forced = (name: string): string | undefined => given.variable(qualified(name)) ?? given.variable(name)

    return {
      input: (name, declaration) => {
        const text = forced(name) ?? inherited(name)
        return text === undefined ? assignments.get(name)?.value() : this.#typed(name, text, isPrimitive(declaration))
      },
      ask: (name, message, at, { isText = false, member } = {}) => {
        const variable = qualified(name)
        const value = forced(name) ?? given.answer(variable)
        if (value === undefined) return new Unknown({ severity: 'question', message, variable }, at, member)
        return typeof value === 'string' ? this.#typed(name, value, isText) : valueFrom(sourceOf(value, at))
      },
    }
  }

  #typed(name: string, text: string, isText: boolean): Value {
    if (isText || !/^\s*[[{]/.test(text)) return text
    return evaluate(this.parser.expression(text, { file: `the value of ${name}`, line: 1 }), this.#constants)
  }

  /** A misspelt name would leave its variable at the default. One that is like no other may be another module's. */
  #refuseMisspelt(root: Module, assignments: Map<string, Assignment>): void {
    const { variables } = this.sources.given
    const places = new Map([
      ...[...assignments].map(([name, { at }]) => [name, at] as const),
      ...Object.keys(variables).map((name) => [name, undefined] as const),
    ])
    const unset = root.blocks
      .flatMap(({ type, labels }) => (type === 'variable' ? labels : []))
      .filter((name) => !places.has(name))
    const isDeclared = (name: string): boolean => this.modules.some((module) => module.find('variable', name))
    for (const [name, at] of [...places].filter(([key]) => !isDeclared(key)).slice(0, 50)) {
      const hint = didYouMean(name, unset)
      if (hint) this.findings.refuse(`No variable "${name}" is declared.${hint}`, at)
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
