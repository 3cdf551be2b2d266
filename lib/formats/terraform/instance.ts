import type { Budget } from '../hcl/budget'
import { evaluate, type Scope } from '../hcl/evaluate'
import type { Block } from '../hcl/syntax'
import { convert } from '../hcl/types'
import { EvaluationError, fail, question, Unknown, type Value } from '../hcl/value'
import { LIMITS } from '../limits'
import { LimitError, type Place, ReadError } from '../source'
import { calledBy, type Module } from './modules'
import { collect, type Repetition, suffixOf } from './repeat'

export interface Workspace {
  modules: Map<string, Module>
  budget: Budget
}

/** The value given for a variable, if any. */
export type Inputs = (name: string, declaration: Block | undefined) => Value | undefined

const askFor = (variable: string, message: string, at: Place): Unknown =>
  new Unknown({ severity: 'question', message, variable }, at)

/** Something that only Terraform's state or the cloud knows, and any part of it. */
function reference(address: string, at: Place, known?: (key: string) => Value | undefined): Unknown {
  const message = `This refers to ${address}, which the files do not settle. What should it be?`
  return new Unknown({ severity: 'question', message }, at, (key, place) => {
    const value = known?.(key)
    return value === undefined ? reference(`${address}.${key}`.slice(0, 200), place) : value
  })
}

/** One use of a module, with its own variables. Each name is worked out when something first needs it. */
export class ModuleInstance implements Scope {
  readonly budget: Budget
  readonly #values = new Map<string, { value: Value } | { error: unknown } | 'pending'>()
  readonly #children = new Map<string, ModuleInstance>()

  constructor(
    readonly module: Module,
    readonly workspace: Workspace,
    private readonly inputs: Inputs,
    /** Such as `module.pools["batch"].`, and empty for a root. */
    readonly prefix = '',
    private readonly parent?: ModuleInstance,
    private readonly depth = 0,
  ) {
    this.budget = workspace.budget
  }

  lookup(name: string, at: Place): Value {
    const doubt = { severity: 'error', message: 'This is a name that nothing defines. Put text in quotes.' } as const
    return new Unknown(doubt, at, (key, place) => this.#once(`${name}.${key}`, () => this.#member(name, key, place)))
  }

  child(call: Block, module: Module, repetition: Repetition): ModuleInstance {
    if (this.depth >= LIMITS.moduleDepth) throw new LimitError(`Modules are more than ${LIMITS.moduleDepth} deep.`)
    this.budget.spend(50)
    const prefix = `${this.prefix}module.${call.labels[0]}${suffixOf(repetition)}.`
    const inputs: Inputs = (name) => {
      const given = call.body().attributes.get(name)
      return given && evaluate(given.value, repetition.scope)
    }
    const child =
      this.#children.get(prefix) ?? new ModuleInstance(module, this.workspace, inputs, prefix, this, this.depth + 1)
    this.#children.set(prefix, child)
    return child
  }

  #once(address: string, work: () => Value): Value {
    let outcome = this.#values.get(address)
    if (outcome === 'pending') return fail(`${address} depends on itself.`)
    if (!outcome) {
      this.#values.set(address, 'pending')
      try {
        outcome = { value: work() }
      } catch (error) {
        outcome = { error }
      }
      this.#values.set(address, outcome)
    }
    if ('error' in outcome) throw outcome.error
    return outcome.value
  }

  #member(name: string, key: string, at: Place): Value {
    if (name === 'var') return this.#variable(key, at)
    if (name === 'module') return this.#moduleCall(key, at)
    if (name === 'each' || name === 'count') return fail(`${name}.${key} needs ${name === 'each' ? 'for_each' : name}.`)
    if (name === 'terraform' && key === 'workspace') {
      if (this.parent) return this.parent.#member(name, key, at)
      return (
        this.inputs('terraform.workspace', undefined) ?? askFor('terraform.workspace', 'Which workspace is it?', at)
      )
    }
    if (name !== 'local') return this.#resource(name, key, at)
    const local = this.module.local(key)
    return local ? evaluate(local.value, this) : question(`None of the files defines local.${key}. What is it?`, at)
  }

  #variable(name: string, at: Place): Value {
    const declaration = this.module.find('variable', name)
    const attributes = declaration?.body().attributes
    const setting = (key: string): Value | undefined => {
      const attribute = attributes?.get(key)
      return attribute && evaluate(attribute.value, this)
    }
    const given = this.inputs(name, declaration)
    const value = given === undefined || (given === null && setting('nullable') === false) ? setting('default') : given
    if (value === undefined) {
      if (this.parent) return question(`The call of this module does not set "${name}". What should it be?`, at)
      return askFor(name, `The variable "${name}" has no value. What should it be?`, at)
    }
    try {
      return this.budget.admit(convert(value, attributes?.get('type')?.value, this))
    } catch (error) {
      if (!(error instanceof EvaluationError)) throw error
      throw new EvaluationError(`The variable "${name}" does not fit its type. ${error.message}`, declaration?.at)
    }
  }

  #moduleCall(name: string, at: Place): Value {
    const call = this.module.find('module', name)
    const module = call && calledBy(call, this.module, this.workspace.modules)
    if (!call) return reference(`module.${name}`, at)
    return collect(call.body(), this, (repetition) =>
      reference(`module.${name}${suffixOf(repetition)}`, at, (key) => {
        const output = module?.find('output', key)?.body().attributes.get('value')
        if (!module || !output) return undefined
        const child = this.child(call, module, repetition)
        return child.#once(`output.${key}`, () => evaluate(output.value, child))
      }),
    )
  }

  /** The arguments that another resource's block sets are known. A fault in that block only makes them unknown. */
  #resource(type: string, label: string, at: Place): Value {
    const block = this.module.find('resource', type, label)
    const unknown = reference(`${type}.${label}`, at)
    if (!block) return unknown
    const instanceOf = (repetition: Repetition): Value => {
      const address = `${type}.${label}${suffixOf(repetition)}`
      return reference(address, at, (key) => {
        const given = block.body().attributes.get(key)
        if (!given) return undefined
        return unlessFaulty(() => this.#once(`${address}.${key}`, () => evaluate(given.value, repetition.scope)))
      })
    }
    return unlessFaulty(() => collect(block.body(), this, instanceOf)) ?? unknown
  }
}

/** `null` counts as not known too, as the provider may fill in an argument that is left unset. */
function unlessFaulty(work: () => Value): Value | undefined {
  try {
    return work() ?? undefined
  } catch (error) {
    if (!(error instanceof EvaluationError || error instanceof ReadError)) throw error
  }
}
