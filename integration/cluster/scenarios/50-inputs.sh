# shellcheck shell=bash
# shellcheck disable=SC2016 # The backticks are in the messages.
# Users' own cases, images, keys and budgets, right and wrong.

SCRIPTED='.spec = {models: .spec.models[:1], workers: 1, recovery: {workflows: ["own/*", "git/*"], methods: ["none"]}}'

put_suite() { # SED_SCRIPT
  sed "s|^id: .*|id: own/refund|; $1" "$ROOT/libs/suite/cases/workflows/payments/refund.yaml" >"$WORK/refund.yaml"
  team create configmap cases --from-file "$WORK/refund.yaml" --dry-run=client -o json | team apply -f -
}

bad_suite() {
  apply own-cases "$SCRIPTED"' | .spec.suites = [{configMap: "cases"}]'
  blocked own-cases SuiteMissing 'no ConfigMap `cases`'
  put_suite 's/^task:/taks:/'
  blocked own-cases InvalidSuite 'unknown field `taks`; did you mean `task`?'
}
check "a missing suite and a bad one are explained in Events" bad_suite

own_cases() {
  put_suite ''
  completes own-cases
  in_replay_pod replay team-a/own-cases --by case --format json >"$WORK/own.json"
  jq -e '.recovery[] | select(.by.case == "own/refund").control.rate == 1' "$WORK/own.json"
}
check "a ConfigMap's cases run" own_cases

git_workflow() {
  jq -e '[.recovery[] | select(.by.case | startswith("git/")).control.rate] | unique == [1]' "$WORK/own.json"
}
check "the git workflows pass in a pod" git_workflow

images() {
  apply images '.spec.pods.image = "localhost/busybox:1"'
  blocked images ImageNotAllowed "localhost/busybox:1"
  edit images '{"pods": {"image": null, "nodeSelector": {"pool": "none"}}}'
  eventually mentions "fits no node" status images message
  edit images '{"pods": {"nodeSelector": {"pool": "not a label"}}}'
  blocked images ObjectRefused "nodeSelector"
  team delete sweep images
}
check "a foreign image, and pod settings that cannot work, are explained" images

taken_name() {
  team create secret generic taken-sweep --from-literal token=theirs
  apply taken
  blocked taken NameTaken 'the Secret `taken-sweep`'
  team delete sweep taken
  prints "{\"token\":\"$(printf theirs | base64)\"}" team get secret taken-sweep -o jsonpath='{.data}'
}
check "a Sweep does not take over a Secret of its own name" taken_name

added_model() {
  start_held growing '.spec.models |= [.[0], (.[1] | .name = "first")]'
  nudge
  team create secret generic second --from-literal key=mock-key
  team annotate secret second "aftermath.dev/allowed-hosts=$MOCK"
  apply growing '.spec.models |= [.[0], (.[1] | .name = "first"), (.[1] | .apiKey.secretKeyRef.name = "second")]'
  mock_delay 0
  completes growing
  in_replay_pod replay team-a/growing --format json | rates | jq 'map_values(map(select(.by.model != "first")))' |
    diff "$WORK/local-rates.json" -
}
check "a model with a new Secret joins a running Sweep" added_model

budget() {
  apply capped '.spec.budget.usd = 0.05'
  team wait sweep/capped --for condition=Failed --timeout 90s
  prints Incomplete status capped phase
  mentions budget status capped message
  edit capped '{"budget": {"usd": 10}}'
  completes capped
  same_rates capped
}
check "a spent budget leaves the Sweep incomplete, and a larger one completes it" budget

telemetry_header() {
  apply traced ".spec.models |= .[:1] | .spec.workers = 1 |
    .spec.telemetry = {endpoint: \"$MOCK\", headers: {\"x-key\": {secretKeyRef: {name: \"mock\", key: \"key\"}}}}"
  completes traced
  mock_count_reaches traces 1
}
check "traces reach a collector with a header from a Secret" telemetry_header

wrong_key() {
  export NAMESPACE=team-b
  team patch secret mock -p '{"stringData": {"key": "wrong"}}'
  apply two-models '.spec.workers = 1'
  team wait sweep/two-models --for condition=Failed --timeout 90s
  mentions "Incorrect API key" status two-models message
  team patch secret mock -p '{"stringData": {"key": "mock-key"}}'
  team annotate sweep two-models aftermath.dev/retry=1
  completes two-models
  same_rates two-models
}
check "a wrong key fails the Sweep, and a retry with the right one completes it" wrong_key
