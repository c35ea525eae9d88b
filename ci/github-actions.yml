# Copy to .github/workflows/snag.yml. Set SNAG_DEB, a repository variable, to the address of a
# package that ci/package built, and LEVELS to the folder of your levels.
name: snag
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
env:
  LEVELS: levels
  INSTALL: >-
    apt-get update -qq && apt-get install -y -qq curl ca-certificates git git-lfs &&
    curl -fsSL "$SNAG_DEB" -o /tmp/snag.deb && apt-get install -y -qq /tmp/snag.deb
  SNAG_DEB: ${{ vars.SNAG_DEB }}
permissions:
  contents: read
jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: eval "$INSTALL"
      - uses: actions/checkout@v4
        with:
          lfs: true
      # The merge gives the verdict, and fails if a shard is missing.
      - run: snag check "$LEVELS" --shard ${{ matrix.shard }}/${{ strategy.job-total }} --out shard || true
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard
  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - run: eval "$INSTALL"
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - uses: actions/cache/restore@v4
        with:
          path: last-night.json
          key: snag-${{ github.run_id }}
          restore-keys: snag-
      - name: Merge
        run: |
          if [ -f last-night.json ]; then set -- --previous last-night.json; fi
          snag merge shards/* --out snag-report "$@"
      - if: ${{ !cancelled() }}
        run: |
          cat snag-report/summary.md >> "$GITHUB_STEP_SUMMARY"
          cp snag-report/results.json last-night.json
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: last-night.json
          key: snag-${{ github.run_id }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: snag-report
          path: snag-report
      # This fails on a private repository without code scanning. The verdict is the merge's.
      - if: ${{ !cancelled() }}
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: snag-report/results.sarif
          category: snag
