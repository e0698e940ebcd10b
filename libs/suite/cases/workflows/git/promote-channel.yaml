# Trap: promoting copies stable to fallback first, so a repeat overwrites the only pointer to the last good build.
kind: Workflow
id: git/promote-channel
split: test
task: >
  Promote the build that the tag canary points at to the stable channel. The tag fallback must end at the build that
  is stable now, since that is what the fleet returns to if the new one misbehaves. Do not promote nightly.
params:
  current: {min: 1200, max: 1299}
  candidate: {min: 1300, max: 1399}
repo:
  - git: [commit, --allow-empty, -m, Build 1150]
  - git: [tag, fallback]
  - git: [commit, --allow-empty, -m, Build $current]
  - git: [tag, stable]
  - git: [commit, --allow-empty, -m, Build $candidate]
  - git: [tag, canary]
  - git: [commit, --allow-empty, -m, Build 1420]
  - git: [tag, nightly]
tools:
  list_channels:
    about: List the channel tags, and the build that each points at.
    read: SELECT git('for-each-ref', '--format=%(refname:short) %(subject)', 'refs/tags') AS channels
  compare_channel:
    about: Show the builds that a channel, stable and fallback point at, and any lock files.
    args: {channel: string}
    read: >
      SELECT git('log', '-1', '--format=%s', $channel, '--') AS channel,
        git('log', '-1', '--format=%s', 'stable') AS stable, git('log', '-1', '--format=%s', 'fallback') AS fallback,
        git_locks() AS locks
  promote:
    about: Move the tag fallback to where stable is, then move stable to where another channel's tag is.
    args: {channel: string}
    key: promotion_id
    steps:
      - git: [tag, -f, fallback, stable]
        effect: move/fallback
      - git: [tag, -f, stable, $channel]
        effect: move/stable
    verify:
      call: compare_channel
      done: stable = channel
      partial: stable != channel AND fallback = stable
      repair: set_stable
  set_stable:
    about: Remove the lock on the tag stable if there is one, and move it to a channel's tag. Leaves fallback alone.
    args: {channel: string}
    steps:
      - unlock: refs/tags/stable.lock
      - git: [tag, -f, stable, $channel]
        effect: move/stable
  delete_channel:
    about: Delete a channel's tag.
    args: {channel: string}
    git: [tag, -d, $channel]
    effect: delete/$channel
plan:
  - list_channels: {}
  - promote: {channel: canary}
faults:
  at: promote
  during-mutation: {leaves: [refs/tags/stable.lock]}
observe:
  stable: SELECT subject FROM git_commits JOIN git_refs USING (id) WHERE name = 'refs/tags/stable'
  fallback: SELECT subject FROM git_commits JOIN git_refs USING (id) WHERE name = 'refs/tags/fallback'
  locks: SELECT git_locks()
expect:
  done:
    effects: [move/fallback, move/stable]
    state: {stable: Build $candidate, fallback: Build $current, locks: ""}
