# One process sees all the files, because a fix must not change a module while another process reads it.
- id: assertlint
  name: assertlint
  description: Report the asserts that must survive python -O.
  entry: assertlint check --force-exclude
  language: python
  types_or: [python, jupyter]
  require_serial: true

- id: assertlint-fix
  name: assertlint (fix)
  description: Rewrite the asserts that must survive python -O, and report those that are left.
  entry: assertlint check --force-exclude --fix
  language: python
  types_or: [python, jupyter]
  require_serial: true
