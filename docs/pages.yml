# Save this as .github/workflows/pages.yml, with the repository and the tag that you take refwright from.
name: Publish the docs
on:
  push:
    branches: [main]
  workflow_dispatch: # Start it by hand after tagging, or wait for the next push.
permissions:
  contents: read
concurrency: pages
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/refwright@TAG
        with:
          pages: true
  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
