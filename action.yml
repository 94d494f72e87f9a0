name: refwright
description: Annotates what a change broke in the docs, summarises what it did to the API, and uploads the site.
inputs:
  path:
    description: The project's root.
    default: .
  base:
    description: >-
      The commit, branch or tag to compare with. If it is empty, every finding is reported and the summary is the coverage.
    default: ${{ github.event.pull_request.base.sha }}
  artifact:
    description: The name under which the site is uploaded. If it is empty, no site is built.
    default: site
  pages:
    description: >-
      If true, the action only builds the site, with the versions that the settings name, and uploads it for
      actions/deploy-pages.
    default: "false"
  python-version:
    description: The Python that refwright runs under. It must know the project's syntax.
    default: "3.x"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false
    - name: Install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/refwright"
        "$RUNNER_TEMP/refwright/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - uses: actions/cache@v4
      with:
        path: ${{ inputs.path == '.' && '.refwright_cache' || format('{0}/.refwright_cache', inputs.path) }}
        key: refwright-${{ runner.os }}-${{ inputs.path }}-${{ github.job }}-${{ github.sha }}
        restore-keys: refwright-${{ runner.os }}-${{ inputs.path }}-
    - name: Build every version
      if: inputs.pages == 'true'
      shell: bash
      working-directory: ${{ inputs.path }}
      # A release needs only its own commit, so a shallow checkout stays shallow.
      run: |
        depth=()
        if [[ $(git rev-parse --is-shallow-repository) == true ]]; then depth=(--depth=1); fi
        git fetch --quiet --force --tags "${depth[@]}" origin
        "$RUNNER_TEMP/refwright/bin/refwright" build -o "$RUNNER_TEMP/refwright-site"
    - if: inputs.pages == 'true'
      uses: actions/upload-pages-artifact@v3
      with:
        path: ${{ runner.temp }}/refwright-site
    - name: Fetch the base
      if: inputs.pages != 'true'
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        BASE: ${{ inputs.base }}
      # A checkout has one commit and no other branch by default. This leaves a name for the base that git knows here.
      run: |
        known() { git rev-parse --verify --quiet --end-of-options "$1^{commit}" > /dev/null; }
        shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }
        if [[ -n $BASE ]] && ! known "$BASE"; then
          name=${BASE%%[~^]*}
          name=${name%...*}
          suffix=${BASE#"$name"}
          # `HEAD~1` and `main...` need the history.
          if [[ -n $suffix ]] && shallow; then
            git fetch --quiet --no-tags --unshallow -- origin "$(git rev-parse HEAD)"
          fi
          if known "$name"; then
            BASE=$name$suffix
          elif known "origin/$name"; then
            BASE=origin/$name$suffix
          else
            depth=()
            if shallow; then depth=(--depth=1); fi
            git fetch --quiet --no-tags "${depth[@]}" -- origin "${name#origin/}"
            BASE=$(git rev-parse 'FETCH_HEAD^{commit}')$suffix
          fi
        fi
        echo "$BASE" > "$RUNNER_TEMP/refwright-base"
    - name: Summarise
      if: inputs.pages != 'true'
      shell: bash
      working-directory: ${{ inputs.path }}
      run: |
        BASE=$(< "$RUNNER_TEMP/refwright-base")
        if [[ -n $BASE ]]; then
          "$RUNNER_TEMP/refwright/bin/refwright" diff --format markdown "$BASE" >> "$GITHUB_STEP_SUMMARY"
        else
          "$RUNNER_TEMP/refwright/bin/refwright" coverage --format markdown --fail-under 0 |
            sed '/^<details>/,$d' >> "$GITHUB_STEP_SUMMARY"
        fi
    - name: Build
      if: inputs.pages != 'true' && inputs.artifact != ''
      shell: bash
      working-directory: ${{ inputs.path }}
      # Status 1 is for problems under `strict`, which the last step reports.
      run: |
        "$RUNNER_TEMP/refwright/bin/refwright" build --versions "" -o "$RUNNER_TEMP/refwright-site" || [[ $? == 1 ]]
    - if: inputs.pages != 'true' && inputs.artifact != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/refwright-site
        include-hidden-files: true # GitHub Pages needs .nojekyll to serve the folders that start with an underscore.
    - name: Check
      if: inputs.pages != 'true'
      shell: bash
      working-directory: ${{ inputs.path }}
      run: |
        BASE=$(< "$RUNNER_TEMP/refwright-base")
        "$RUNNER_TEMP/refwright/bin/refwright" check --format github ${BASE:+--since "$BASE"}
