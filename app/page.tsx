import type { ReactNode } from 'react'

export default function HomePage(): ReactNode {
  return (
    <main className="p-8">
      <h1 className="text-2xl">Nodeyard</h1>
    </main>
  )
}
