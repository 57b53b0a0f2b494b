format: jb-book
root: chapters/index
chapters:
  - file: chapters/first
  - file: chapters/second
  - file: chapters/references
