import { Monitor, Moon, Sun } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { THEME_COOKIE, THEMES, type Theme } from './themes'

const LOOKS = { system: ['System', Monitor], light: ['Light', Sun], dark: ['Dark', Moon] } as const
const YEAR_SECONDS = 365 * 24 * 3600

export function ThemeSwitch({ initial }: { initial: Theme }): ReactNode {
  const [theme, setTheme] = useState(initial)

  function choose(chosen: Theme): void {
    setTheme(chosen)
    document.documentElement.dataset.theme = chosen
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is absent over plain HTTP
    document.cookie = `${THEME_COOKIE}=${chosen}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`
  }

  return (
    <div role="radiogroup" aria-label="Theme" className="flex gap-0.5 rounded border p-0.5">
      {THEMES.map((each) => {
        const [label, Icon] = LOOKS[each]
        return (
          <label
            key={each}
            title={label}
            className="relative grid size-6.5 place-items-center rounded-xs text-faint outline-accent hover:text-ink has-checked:bg-line has-checked:text-ink has-focus-visible:outline-2"
          >
            <Icon className="size-3.5" />
            <input
              type="radio"
              name="theme"
              aria-label={label}
              checked={each === theme}
              onChange={() => choose(each)}
              className="absolute inset-0 size-full cursor-pointer opacity-0"
            />
          </label>
        )
      })}
    </div>
  )
}
