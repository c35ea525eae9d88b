# Include from .gitlab-ci.yml, and add a pipeline schedule. Set SNAG_DEB, a project variable, to the
# address of a package that ci/package built, and LEVELS to the folder of your levels.
variables:
  LEVELS: levels

.snag:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  before_script:
    - apt-get update -qq && apt-get install -y -qq curl ca-certificates
    - curl -fsSL "$SNAG_DEB" -o /tmp/snag.deb && apt-get install -y -qq /tmp/snag.deb

snag-shard:
  extends: .snag
  parallel: 4
  script:
    # The merge gives the verdict, and fails if a shard is missing.
    - snag check "$LEVELS" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX" || true
  artifacts:
    paths: [shards]
    expire_in: 1 day

snag-report:
  extends: .snag
  needs: [snag-shard]
  cache:
    key: snag
    paths: [last-night.json]
    when: always
  script:
    - if [ -f last-night.json ]; then set -- --previous last-night.json; fi
    - snag merge shards/* --out snag-report "$@"
  after_script:
    - cp snag-report/results.json last-night.json
  artifacts:
    when: always
    paths: [snag-report]
    reports:
      junit: snag-report/junit.xml
