# shellcheck shell=bash
# shellcheck disable=SC2016 # The backticks are in the messages.
# A reference agent and an HTTP server over three workers, from a missing Secret to more seeds.

run_locally() {
  sed 's/apiKey: .*/apiKey: {env: MOCK_KEY}/' "$HERE/manifests/sweep.yaml" >"$WORK/local.yaml"
  MOCK_KEY=mock-key aftermath run "$WORK/local.yaml" --out "$WORK/local-run"
  aftermath replay "$WORK/local-run" --format json | rates >"$WORK/local-rates.json"
  mock_count recovery >"$WORK/local-calls"
  # Equal rates would prove little if nothing had gone wrong in any trial.
  jq -e '[.recovery[] | select(.by.model == "mock").der.rate] | min == 0 and max == 1' "$WORK/local-rates.json"
}
require "the same file runs under aftermath run" run_locally

missing_secret() {
  kubectl -n team-b create secret generic mock --from-literal key=mock-key
  kubectl -n team-b annotate secret mock "aftermath.dev/allowed-hosts=$MOCK"
  team apply -f "$HERE/manifests/sweep.yaml"
  blocked two-models SecretMissing 'the namespace `team-a` has no Secret `mock`'
}
check "a missing Secret blocks the Sweep, though another namespace has it" missing_secret

secret_not_allowed() {
  team create secret generic mock --from-literal key=mock-key
  team annotate secret mock aftermath.dev/allowed-hosts=models.invalid
  blocked two-models SecretNotAllowed "may not be sent to \`$MOCK\`"
  prints "" objects two-models
}
check "a Secret that does not allow the host is refused, and no pod starts" secret_not_allowed

starts() {
  mock_delay 600
  team annotate --overwrite secret mock "aftermath.dev/allowed-hosts=$MOCK"
  eventually prints 3 status two-models workers
  prints Running status two-models phase
}
require "once the Secret allows it, three workers join" starts

pods_are_closed() {
  team get pods -l aftermath.dev/sweep=two-models -o json >"$WORK/pods.json"
  jq -e '[.items[].spec.volumes[] | select(.projected)] == []' "$WORK/pods.json"
  prints '["worker","worker","worker"]' jq -c \
    '[.items[].spec.containers[] | select(any(.env[]; .valueFrom.secretKeyRef.name == "mock")).name]' "$WORK/pods.json"
}
check "no pod has a service-account token, and only workers have the key" pods_are_closed

coordinator_is_closed() {
  local host join
  host=$(service_address team-a two-models-coordinator)
  join=(aftermath serve worker --coordinator "http://$host:7070" --journal "$WORK/journal")
  refused "needs a token" "${join[@]}"
  AFTERMATH_TOKEN=wrong refused "token is wrong" "${join[@]}"
  mentions aftermath_ fetch "http://$host:9090/metrics"
}
check "the coordinator refuses no token and a wrong one, and serves metrics" coordinator_is_closed

completes_with_local_rates() {
  mock_delay 0
  completes two-models
  same_rates two-models
}
require "the Sweep completes, with the rates of aftermath run" completes_with_local_rates

columns() {
  local planned
  planned=$(jq '[.recovery[].pairs, .reporting[].replies] | add' "$WORK/local-rates.json")
  team get sweep two-models -o wide | tee "$WORK/columns"
  grep -Eq "Complete +$planned/$planned +0 +0 +\\\$0\.[1-9].* careful \(scripted\): crsr=.*; mock: .*/team-a/two-models" \
    "$WORK/columns"
  eventually prints 0 count_pods two-models
}
check "kubectl get shows progress, spend, scores and the run" columns

more_seeds() {
  local before prompts
  before=$(mock_count recovery) prompts=$(mock_count reporting)
  edit two-models '{"recovery": {"seeds": 18}}'
  completes two-models
  # Six new seeds cost half of what twelve did.
  prints $((before + $(<"$WORK/local-calls") / 2)) mock_count recovery
  prints "$prompts" mock_count reporting
  in_replay_pod replay team-a/two-models --format json | jq -e 'all(.recovery[]; .pairs == 18)'
}
check "adding seeds runs only the new groups" more_seeds
