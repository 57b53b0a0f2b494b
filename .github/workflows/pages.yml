# Publishes the site on GitHub Pages: see docs/teaching.md.
name: Publish

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    env:
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
      # A solution cannot be unpublished, so none goes out until the variable EDITION says "full".
      TARGET: ${{ vars.EDITION == 'full' && 'book' || 'student-edition' }}
      SITE: ${{ vars.EDITION == 'full' && '_build/html' || '_build/student/html' }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: make "$TARGET"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ env.SITE }}

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
