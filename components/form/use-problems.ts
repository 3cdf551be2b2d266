import { type HTMLAttributes, useState } from 'react'
import { isWithin } from '@/lib/core/json'
import { isBlocking, type Problem } from '@/lib/core/problem'
import { useFormState } from './form-state'

interface FieldProblems {
  problems: Problem[]
  invalid: true | undefined
  /** For an element around the control. */
  watch: HTMLAttributes<HTMLElement>
}

/** The problems to show at a field. Nobody is corrected while typing a first attempt, or before reaching the field. */
export function useProblems(path: string | undefined, isEmpty: boolean): FieldProblems {
  const form = useFormState()
  const [visit, setVisit] = useState<'none' | 'first' | 'over'>('none')
  const due = form.submitted || (!isEmpty && visit !== 'first')
  const own = path === undefined ? [] : form.problems.filter((problem) => isWithin(problem.path, path))
  const problems = own.filter((problem) => due || !isBlocking(problem))
  return {
    problems,
    invalid: problems.some(isBlocking) || undefined,
    watch: { onFocus: () => setVisit(problems.length > 0 ? 'over' : 'first'), onBlur: () => setVisit('over') },
  }
}

/** The problems of a list, map or block that none of the rows at `shownBelow` will show. */
export function useOwnProblems(path: string, shownBelow: string[], isEmpty: boolean): Problem[] {
  const { problems, submitted } = useFormState()
  return problems.filter(
    (problem) =>
      isWithin(problem.path, path) &&
      !shownBelow.some((below) => isWithin(problem.path, below)) &&
      (submitted || !isEmpty || !isBlocking(problem)),
  )
}
