# To make this your own course, set `author` here and `chapter_number` under `sphinx: config:` below,
# and choose the pages in _toc.yml. See docs/teaching.md.
title: Boltzmann Machines
author: the Boltzmann Machines contributors
only_build_toc_files: true
exclude_patterns: [".*", "**/.*", build, code, data, docs, notebooks, tests]
bibtex_bibfiles: [references.bib]

# Where the launch buttons find the notebooks: see docs/notebooks.md.
repository:
  url: ""  # Such as https://github.com/OWNER/NAME. If empty, a public git remote is used.
  branch: main

launch_buttons:
  binderhub_url: https://mybinder.org
  colab_url: https://colab.research.google.com
  jupyterhub_url: ""

execute:
  execute_notebooks: cache
  raise_on_error: true

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

html:
  baseurl: ""  # Where the site is published. The notebooks link to its solutions.
  use_multitoc_numbering: false
  extra_footer: Text under CC BY 4.0, code under the MIT licence.

latex:
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  local_extensions:
    booktools: code
  config:
    chapter_number: 14  # Sections, equations, figures and theorems are numbered from this.
    full_book_url: ""  # Where the uncut book is published, for links to what _toc.yml drops.

    generated_labels: [api-*]  # Those that a directive makes, and no page spells out.

    # In place of Jupyter Book's list. code/booktools/__init__.py names what this one loads.
    extensions: [booktools]

    # The solutions that the student edition shows, such as [counting, free-energy] or [warm-up].
    released_solutions: []

    # The headings of the package's map and reference. A module not named here comes last.
    api_groups:
      - [Machines, rbm gaussian general model]
      - [Sampling, blockgibbs completion markov kernels autocorrelation]
      - [Learning, learning phases fast]
      - [Scoring, likelihood pseudolikelihood ais]
      - [Other implementations, autograd tensorflow_rbm]
      - [Directed models, bayesnet beliefnet wakesleep]
      - [Deep belief nets, dbn deep]
      - [States and distributions, enumeration distributions logistic]
      - [Data and trained models, datasets pretrained]
      - [Figures and exercises, plots palette graphs display demos checks]
    autodoc_mock_imports: [tensorflow]
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    napoleon_use_param: false
    add_module_names: false
    toc_object_entries: false

    math_numfig: true
    numfig_format: {figure: Figure %s, section: Section %s, table: Table %s}
    prf_realtyp_to_countertyp:
      {definition: theorem, proposition: theorem, lemma: theorem, corollary: theorem}
    bibtex_reference_style: author_year_round
    bibtex_default_style: author_year

    nb_merge_streams: true
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show code
    nb_code_prompt_hide: Hide code
    nb_ipywidgets_js: {}

    language: en
    html_secnumber_suffix: " "
    html_show_copyright: false
    html_use_index: false
    html_domain_indices: false
    html_copy_source: false
    mathjax_path: mathjax/startup.js
    mathjax3_config:
      chtml: {matchFontHeight: false, scale: 1.1}
      loader: {load: [input/tex-full, output/chtml, a11y/assistive-mml]}
      tex: {packages: {"[-]": [noundefined]}}  # An unknown command is an error, which tests see.
    html_context: {default_mode: auto}
    html_theme_options:
      navbar_persistent: []
      use_download_button: false
      use_fullscreen_button: false
      footer_content_items: [extra-footer.html]
      pygments_light_style: a11y-light
      pygments_dark_style: github-dark
