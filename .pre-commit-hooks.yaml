- id: parsimony-ts
  name: parsimony-ts
  description: Measure the code that a commit adds, and refuse it if it is over the budget.
  entry: parsimony-ts diff --staged
  language: python
  pass_filenames: false
  # pre-commit leaves deleted files out of its lists, and they count.
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
