# Delete or move lines to drop or reorder pages, and keep their files. See docs/teaching.md.
format: jb-book
root: chapters/index
parts:
  - caption: Boltzmann machines
    chapters:
      - file: chapters/energy
      - file: chapters/likelihood
      - file: chapters/mcmc
      - file: chapters/machines
      - file: chapters/contrastive
      - file: chapters/implementation
      - file: chapters/libraries
        sections:
          - file: chapters/measuring
          - file: chapters/training
          - file: chapters/using
      - file: chapters/summary
      - file: chapters/exercises
        sections:
          - glob: exercises/warm-up/*
          - glob: exercises/project/*
  - caption: Belief nets
    chapters:
      - file: chapters/bayesnets
      - file: chapters/beliefnets
      - file: chapters/deep
      - file: chapters/problems
        sections:
          - glob: exercises/problem/*
  - caption: Reference
    chapters:
      - file: chapters/notation
      - file: chapters/glossary
      - file: chapters/api
      - file: chapters/references
