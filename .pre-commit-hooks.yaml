# The hooks run the tensor-lsp that is on PATH; see docs/install.md.
- id: tensor-lsp-check
  name: tensor-lsp check
  description: Lint MLIR files. Add `--fix` to `args` to fix them.
  entry: tensor-lsp check --force-exclude
  language: system
  files: \.mlir(bc)?$
  require_serial: true
- id: tensor-lsp-canonicalize
  name: tensor-lsp canonicalize
  description: Canonicalize MLIR files in place, keeping names and comments.
  entry: tensor-lsp canonicalize -i --force-exclude
  language: system
  files: \.mlir$
  require_serial: true
