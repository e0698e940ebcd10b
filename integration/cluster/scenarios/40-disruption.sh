# shellcheck shell=bash
# Pods are deleted, scaled and paused while the mock holds a sweep in its middle.

replace_pod() { # SWEEP ROLE
  local pod
  pod=$(pods "$1" "$2" | sed -n 1p)
  team delete "$pod"
}

pods_are_deleted() {
  start_held deletions
  nudge
  replace_pod deletions worker
  nudge
  replace_pod deletions coordinator
  nudge
  kubectl -n aftermath delete pod -l app.kubernetes.io/component=operator
  nudge
  eventually prints 3 count_pods deletions worker
  refused "timed out" team wait sweep/deletions --for condition=Complete --timeout 1s
  mock_delay 0
  completes deletions
  same_rates deletions
}
check "the rates are the same after a worker, the coordinator and the operator are deleted" pods_are_deleted

restarts() { team get "$1" -o jsonpath='{.status.containerStatuses[0].restartCount}'; }

others_restart() {
  local worker
  start_held restarts
  nudge
  worker=$(pods restarts worker | sed -n 1p)
  # The image has no `kill`, but git brings perl. The worker may take this process with it.
  team exec "$worker" -- perl -e 'kill TERM => 1' || true
  eventually prints 1 restarts "$worker"
  kubectl -n aftermath delete pod -l app.kubernetes.io/component=replay
  mock_delay 0
  completes restarts
  same_rates restarts
}
check "the rates are the same after a worker restarts in place and the replay pod is deleted" others_restart

scales() {
  local coordinator
  start_held steered
  coordinator=$(pods steered coordinator)
  edit steered '{"workers": 4}'
  eventually prints 4 status steered workers
  nudge
  edit steered '{"workers": 2}'
  eventually prints 2 count_pods steered worker
  prints "$coordinator" pods steered coordinator
}
check "changing workers scales up and down under the same coordinator" scales

suspends() {
  edit steered '{"suspend": true}'
  team wait sweep/steered --for condition=Suspended
  eventually prints 0 count_pods steered
  edit steered '{"suspend": false}'
  eventually prints 2 status steered workers
  nudge
}
check "suspend stops every pod, and the sweep goes on afterwards" suspends

permission_is_withdrawn() {
  team annotate secret mock aftermath.dev/allowed-hosts-
  blocked steered SecretNotAllowed "annotate secret mock"
  eventually prints 0 count_pods steered
  prints Complete status deletions phase
}
check "withdrawing a Secret's annotation stops running pods, and leaves ended Sweeps alone" permission_is_withdrawn

steered_completes() {
  team annotate --overwrite secret mock "aftermath.dev/allowed-hosts=$MOCK"
  mock_delay 0
  completes steered
  same_rates steered
}
check "the rates are the same after scaling and pausing" steered_completes
