"""The reader of the contents, and what it finds in a page's source."""

import json

import pytest

from booktools import contents, labels

TOC = """\
format: jb-book
root: front.md
parts:
  - caption: One
    chapters:
      - file: chapters/a
        sections:
          - file: chapters/b.ipynb
          - glob: exercises/x/2*
      - url: https://example.org
      - file: chapters/list
        sections:
          - glob: exercises/*/*
  - caption: Two
    chapters:
      - file: chapters/c
"""
FILES = {
    "front.md": "# Front",
    "chapters/a.md": "(sec-a)=\n# A",
    "chapters/b.ipynb": json.dumps(
        {"cells": [{"cell_type": "markdown", "source": ["(sec-b)=\n", "# B"]}]}
    ),
    "chapters/c.md": "---\nneeds: sec-b\n---\n# C",
    "chapters/list.md": "# List\n\n% exercises: x\n",
    "exercises/x/1-one.md": "---\nneeds: [sec-a, sec-b]\n---\n",
    "exercises/x/2-two.md": "---\nneeds: [sec-b]\n---\n",
    "exercises/x/.ipynb_checkpoints/1-one-checkpoint.md": "",
    "exercises/x/notes.txt": "",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in (FILES | {"_toc.yml": TOC}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def test_pages_come_in_reading_order_with_their_parts_and_nesting(folder):
    assert [(p.name, p.path.suffix, p.part, p.above) for p in contents.pages(folder)] == [
        ("front", ".md", "", ()),
        ("chapters/a", ".md", "One", ("front",)),
        ("chapters/b", ".ipynb", "One", ("front", "chapters/a")),
        ("exercises/x/2-two", ".md", "One", ("front", "chapters/a")),
        ("chapters/list", ".md", "One", ("front",)),
        ("exercises/x/1-one", ".md", "One", ("front", "chapters/list")),
        ("chapters/c", ".md", "Two", ("front",)),
    ]


def test_what_needs_a_dropped_page_goes_and_so_do_an_empty_list_and_an_empty_part(folder):
    (folder / "_toc.yml").write_text(TOC.replace("          - file: chapters/b.ipynb\n", ""))
    assert [page.name for page in contents.pages(folder)] == ["front", "chapters/a"]
    assert [part.caption for part in contents.site_map(folder).root.subtrees] == ["One"]


def test_labels_and_references_are_found_in_directives_but_not_in_code():
    source = labels.scan(
        """\
(sec-Top)=
# Top

Not `` {eq}`span` ``, but {numref}`Part %s <sec-x>`
and [a link](other.md).

    {eq}`indented`

% {eq}`comment`

````{note} On {ref}`title`
```python
"{eq}`code`"
```
:::{prf:lemma} Small
:label: lem-a

$$
x
$$ (eq-a)
:::
````

```{code-cell} python
name: str = "{eq}`cell`"
```
"""
    )
    found = [(reference.target, reference.line) for reference in source.references]
    assert found == [("sec-x", 4), ("other.md", 5), ("title", 11)]
    assert {label: (t.kind, t.title) for label, t in source.targets.items()} == {
        "sec-top": ("section", "Top"),
        "lem-a": ("lemma", "Small"),
        "eq-a": ("equation", ""),
    }
