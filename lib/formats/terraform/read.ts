import { distance } from 'fastest-levenshtein'
import { loadsByItself } from '../file-names'
import type { Findings } from '../found'
import { Budget } from '../hcl/budget'
import { withHclParser } from '../hcl/parser'
import type { Block } from '../hcl/syntax'
import { EvaluationError, type Unknown } from '../hcl/value'
import { ReadError, type SourceFile } from '../source'
import { ModuleInstance, type Workspace } from './instance'
import { parseJsonSyntax } from './json-syntax'
import { calledBy, gatherModules, type Module, sourceOfCall } from './modules'
import { type Repetition, repetitionsOf, suffixOf } from './repeat'
import { MAPPED, type Mapped, RESOURCE_TYPES, readResource } from './resource'
import { type VariableSources, Variables } from './variables'

const SHOW_JSON = 'import the output of "terraform show -json"'

export function readTerraform(files: SourceFile[], sources: VariableSources, findings: Findings): Promise<void> {
  return withHclParser((parser) => {
    const parsed = files.flatMap((file) => {
      const matters = !file.incidental || [...RESOURCE_TYPES, 'module'].some((word) => file.text.includes(word))
      const parse = () => (file.path.endsWith('.json') ? parseJsonSyntax(file, parser) : parser.file(file))
      const body = findings.attempt(parse, matters ? 'error' : 'warning')
      return body ? [{ file, body }] : []
    })
    const workspace: Workspace = { modules: gatherModules(parsed), budget: new Budget() }
    const variables = new Variables(sources, parser, findings, workspace.budget)
    const survey = new Survey(workspace.modules, findings)
    const roots = survey.roots()
    for (const root of roots) visit(new ModuleInstance(root, workspace, variables.inputsFor(root)), survey, findings)
    if (roots.length === 0 || sources.chosen.length > 0) return
    for (const { path } of sources.found.filter((file) => !loadsByItself(file.path))) {
      findings.warn('Terraform does not load this file by itself, so it is used only when chosen.', {
        file: path,
        line: 1,
      })
    }
  })
}

type Wanted = { block: Block } & ({ mapped: Mapped } | { child: Module })

/** Which blocks lead to something that can be imported. Nothing else is ever evaluated. */
class Survey {
  readonly #wanted = new Map<Module, Wanted[]>()
  readonly #called = new Set<Module>()

  constructor(
    private readonly modules: Map<string, Module>,
    private readonly findings: Findings,
  ) {}

  roots(): Module[] {
    const useful = [...this.modules.values()].filter((module) => this.wantedIn(module).length > 0)
    return useful.filter((module) => !this.#called.has(module))
  }

  wantedIn(module: Module): Wanted[] {
    const known = this.#wanted.get(module)
    if (known) return known
    const wanted: Wanted[] = []
    this.#wanted.set(module, wanted)
    for (const block of module.blocks)
      wanted.push(...(this.findings.attempt(() => this.#classify(block, module)) ?? []))
    return wanted
  }

  #classify(block: Block, module: Module): Wanted[] {
    const [label = ''] = block.labels
    if (block.type === 'resource') {
      const mapped = MAPPED.find(({ mapping }) => mapping.type === label)
      if (mapped) return [{ block, mapped }]
      // Other real types have names that are nearly ours, so only a slip of a letter or two counts.
      const meant = RESOURCE_TYPES.find((type) => distance(type, label.slice(0, 100)) <= 2)
      if (meant) this.findings.warn(`The type "${label}" is not imported. Did you mean "${meant}"?`, block.at)
    }
    if (block.type !== 'module') {
      this.findings.others.add(
        block.type === 'resource' ? `a resource of type ${label}` : `Terraform's ${block.type} blocks`,
      )
      return []
    }
    const [source, child] = [sourceOfCall(block), calledBy(block, module, this.modules)]
    if (child && child !== module && this.wantedIn(child).length > 0) {
      this.#called.add(child)
      return [{ block, child }]
    }
    const inputs = [...block.body().attributes.keys()]
    const mapped = MAPPED.find(({ mapping: { type } }) => typeof type === 'function' && type(source, inputs))
    if (mapped) return [{ block, mapped }]
    this.findings.others.add(`a call of the module "${label}"`)
    if (!child && /gke|kube|k8s|tke|\back\b|pool|cluster/i.test(`${source} ${label}`)) {
      const message = `The module "${label}" is not among the files, and an import fetches nothing. Add it, or ${SHOW_JSON}.`
      this.findings.warn(message, block.at)
    }
    return []
  }
}

function visit(instance: ModuleInstance, survey: Survey, findings: Findings, outerUnknown?: Unknown): void {
  for (const wanted of survey.wantedIn(instance.module)) {
    const { block } = wanted
    const address = instance.prefix + (block.type === 'module' ? 'module.' : '') + block.labels.join('.')
    const repetitions = findings.attempt(() => repetitionsIn(block, instance))
    if (repetitions?.length === 0) findings.warn(`${address} makes nothing: its count or for_each is empty.`, block.at)
    for (const repetition of repetitions ?? []) {
      const unknown = outerUnknown ?? repetition.unknown
      if ('child' in wanted) {
        visit(instance.child(block, wanted.child, repetition), survey, findings, unknown)
        continue
      }
      const found = readResource(block, wanted.mapped, repetition, address + suffixOf(repetition))
      if (unknown) {
        const way = unknown.doubt.variable ? '' : ` Write the count out, or ${SHOW_JSON}.`
        const message = `How many of these there are is not known. ${unknown.doubt.message}${way}`
        found.problems.push({ ...unknown.doubt, message, path: '', at: unknown.at })
      }
      findings.add(found)
    }
  }
}

function repetitionsIn(block: Block, instance: ModuleInstance): Repetition[] {
  try {
    return repetitionsOf(block.body(), instance)
  } catch (error) {
    throw error instanceof EvaluationError ? new ReadError(error.message, error.at ?? block.at) : error
  }
}
