pawl:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_LABELS !~ /(^|,)widen-ok(,|$)/
      variables:
        PAWL_FLAGS: --no-widen
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - npm ci
    - npx --no -- pawl check --fetch-base $PAWL_FLAGS

# Needs a pipeline schedule, and PAWL_PUSH_TOKEN: a project access token with the write_repository scope.
pawl-tighten:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - npm ci
    - npx --no -- pawl update
    - git add baselines
    - git diff --cached --quiet && exit 0
    - git -c user.name=pawl -c user.email="pawl@$CI_SERVER_HOST" commit -m "Tighten the baselines"
    - >
      git push --force -o merge_request.create -o merge_request.remove_source_branch
      "https://pawl:$PAWL_PUSH_TOKEN@$CI_SERVER_HOST/$CI_PROJECT_PATH.git" HEAD:refs/heads/pawl/tighten
