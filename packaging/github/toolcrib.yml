# For a team's repository of skills: save it there as .github/workflows/toolcrib.yml.
# It shows each pull request's evidence, and signs what is merged. Toolcrib's docs/pull-requests.md has the set-up.
name: Toolcrib

on:
  pull_request:
    branches: [main]
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      # This is the merge of the pull request, whose first parent is the main branch.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - &install
        name: Install Toolcrib
        env:
          PACKAGE: ${{ vars.TOOLCRIB_DEB_URL }}
        run: |
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/toolcrib.deb" "$PACKAGE"
          sudo apt-get update -qq
          sudo apt-get install -y -qq "$RUNNER_TEMP/toolcrib.deb"
      - name: Check the skills
        run: >-
          toolcrib check . --base HEAD^1 --fail-on findings
          --markdown "$RUNNER_TEMP/evidence.md" --sarif "$RUNNER_TEMP/evidence.sarif"
      # A pull request from a fork cannot comment, and has the evidence in the run's summary.
      - name: Show the evidence
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          IS_FORK: ${{ github.event.pull_request.head.repo.fork }}
        run: |
          cat "$RUNNER_TEMP/evidence.md" >>"$GITHUB_STEP_SUMMARY"
          if [ "$IS_FORK" != true ]; then
            gh pr comment "$NUMBER" --edit-last --create-if-none --body-file "$RUNNER_TEMP/evidence.md"
          fi
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: sarif
          path: ${{ runner.temp }}/evidence.sarif

  sign:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    # Allow this environment for the main branch only. Otherwise any branch's workflow could read the key.
    environment: toolcrib-signing
    concurrency: toolcrib-signing
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - *install
      - run: gh auth setup-git
      - name: Sign what was merged
        env:
          TEAM_KEY: ${{ secrets.TOOLCRIB_TEAM_KEY }}
        run: |
          install -d -m 700 "$RUNNER_TEMP/signer"
          printenv TEAM_KEY >"$RUNNER_TEMP/signer/team.key"
          toolcrib --home "$RUNNER_TEMP/signer" team sign "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY#main"
