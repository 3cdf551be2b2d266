import { join } from 'node:path'

/** The parser's WebAssembly, by its path under node_modules. The build copies these beside the server's bundle. */
const FILES = {
  runtime: 'web-tree-sitter/web-tree-sitter.wasm',
  grammar: '@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-terraform.wasm',
}

/** A bundle cannot find a package by its own path, so the launcher names the folder. Unbundled code runs in a checkout. */
export function wasmPath(name: keyof typeof FILES): string {
  return join(/* turbopackIgnore: true */ process.env.NODEYARD_WASM_DIR ?? 'node_modules', FILES[name])
}
