# Publishes the course on GitHub Pages after each push to the default branch.
# First, in the repository's Settings > Pages, set Source to "GitHub Actions".
#
# To publish your own lessons, change COURSE. If they have a repository of their own, copy this
# file to the same place there, and change AGENTKIT too.
name: Site

env:
  # The folder of lessons. "." is the top of the repository.
  COURSE: notebooks
  # Where agentkit comes from: "." for this repository, a wheel's path, or "git+ADDRESS@TAG".
  AGENTKIT: .
  # "--solutions" publishes the solutions. A public repository shows them to everybody anyway.
  OPTIONS: ""

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    concurrency:
      group: site-build
      cancel-in-progress: true
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v10.1.0
        with:
          python-version: "3.13"
      - name: Build the site
        run: |
          read -ra options <<< "$OPTIONS"
          if [ "$AGENTKIT" = . ]; then
            uv=(uv run) # with the tested versions that pyproject.toml lists
          else
            uv=(uv run --no-project --with "$AGENTKIT")
          fi
          "${uv[@]}" agentkit site "$RUNNER_TEMP/site" --course "$COURSE" "${options[@]}"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    concurrency: site-publish
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
