name: Pawl

on:
  push:
    branches: [main]
  pull_request:
    # A label can change the verdict, so it starts a run too.
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  check:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - name: Check, and allow a widening only with a maintainer's label
        env:
          NO_WIDEN: ${{ github.event_name == 'pull_request' && !contains(github.event.pull_request.labels.*.name, 'widen-ok') }}
        run: |
          flags=(--fetch-base --format github)
          if [ "$NO_WIDEN" = true ]; then flags+=(--no-widen); fi
          npx --no -- pawl check "${flags[@]}"

  tighten:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npx --no -- pawl update
      - name: Propose the tighter baselines
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add baselines
          git diff --cached --quiet && exit 0
          git -c user.name=pawl -c user.email=pawl@users.noreply.github.com commit -m "Tighten the baselines"
          git push --force origin HEAD:refs/heads/pawl/tighten
          if [ -z "$(gh pr list --head pawl/tighten --json number --jq '.[].number')" ]; then
            gh pr create --head pawl/tighten --title "Tighten the baselines" --body "Records what has improved."
          fi
