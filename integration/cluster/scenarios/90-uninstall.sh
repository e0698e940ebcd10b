# shellcheck shell=bash
# What `helm uninstall` leaves, and what a new release finds.

uninstall() {
  helm uninstall aftermath -n aftermath --wait --timeout 90s
  prints "" kubectl -n aftermath get deployments -o name
  prints Complete status steered phase
  # No finalizer waits for the operator.
  team delete sweep steered --timeout 20s
}
check "helm uninstall keeps Sweeps, and they can still be deleted" uninstall

reinstall() {
  helm_up "$ROOT/charts/aftermath" --set image.tag=2
  same_rates steered
}
check "a new release finds the runs on the old volume" reinstall
