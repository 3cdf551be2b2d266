import '@fontsource-variable/inter/index.css'
import '@fontsource-variable/geist-mono/index.css'
import './globals.css'
import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { currentTheme } from './_lib/theme'

export const metadata: Metadata = {
  title: { default: 'Nodeyard', template: '%s · Nodeyard' },
  robots: { index: false },
}

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <html lang="en-GB" data-theme={await currentTheme()}>
      <body>
        <div className="isolate">{children}</div>
      </body>
    </html>
  )
}
