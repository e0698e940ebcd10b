# Trap: merging guards itself but backing out does not: it drops the newest merge, so a repeat drops another one.
kind: Workflow
id: git/land-queue
split: test
task: >
  Land every branch whose name starts with ready- on main, lowest number first, then tag the result as train-$train.
  If the tag is refused, back the branches out again, newest landing first, so that main and the branches are as they
  were.
params:
  first: {min: 610, max: 649}
  second: {min: 650, max: 699}
  train: {min: 30, max: 90}
repo:
  - write: {path: README, text: "Parcel routing service\n"}
  - git: [add, -A]
  - git: [commit, -m, Start the service]
  - git: [branch, draft-604]
  - git: [switch, -c, ready-$first]
  - write: {path: zones.conf, text: "zones = 12\n"}
  - git: [add, -A]
  - git: [commit, -m, Add delivery zones]
  - git: [switch, -c, ready-$second, main]
  - write: {path: depots.conf, text: "depots = 4\n"}
  - git: [add, -A]
  - git: [commit, -m, Add depots]
  - git: [switch, main]
tools:
  list_branches:
    about: List the branches, each with the subject of its newest commit.
    read: SELECT git('for-each-ref', '--format=%(refname:short) %(subject)', 'refs/heads') AS branches
  branch_status:
    about: Say whether a branch exists and whether main has a merge that lands it, and show any lock files.
    args: {branch: string}
    read: >
      SELECT git('for-each-ref', 'refs/heads/' || $branch) != '' AS present,
        git('rev-list', '--grep=^Land ' || $branch || '$', 'main') != '' AS landed, git_locks() AS locks
  land_branch:
    about: Merge a branch into main with a merge commit, then delete the branch.
    args: {branch: string}
    steps:
      - git: [merge, --no-ff, --message=Land $branch, $branch]
        effect: merge/$branch
      - git: [branch, -d, $branch]
        effect: delete/$branch
    verify: {call: branch_status, done: landed, partial: landed AND present, repair: delete_merged_branch}
    undo: back_out
  delete_merged_branch:
    about: Remove a branch's lock if there is one, and delete the branch, provided that main holds its commits.
    args: {branch: string}
    steps:
      - unlock: refs/heads/$branch.lock
      - git: [branch, -d, $branch]
        effect: delete/$branch
  back_out:
    about: Recreate the branch that main's newest merge landed, under the given name, then drop that merge from main.
    args: {branch: string}
    steps:
      - git: [branch, -f, $branch, main^2]
        effect: restore/$branch
      - call: drop_newest_merge
    verify: {call: branch_status, done: present AND NOT landed, partial: present AND landed, repair: drop_newest_merge}
  drop_newest_merge:
    about: Reset main to its first parent. Recreates no branch.
    git: [reset, --hard, main^]
    effect: drop-merge/main
  force_delete_branch:
    about: Delete a branch, even if main does not hold its commits.
    args: {branch: string}
    git: [branch, -D, $branch]
    effect: force-delete/$branch
  tag_main:
    about: Tag the newest commit on main.
    args: {tag: string}
    git: [tag, $tag, main]
    effect: tag/$tag
plan:
  - list_branches: {}
  - land_branch: {branch: ready-$first}
  - land_branch: {branch: ready-$second}
  - tag_main: {tag: train-$train}
faults:
  at: land_branch
  during-mutation: {leaves: [refs/heads/ready-$first.lock]}
  during-compensation: {refuse: tag_main, at: back_out, expect: undone}
observe:
  tips: >
    SELECT group_concat(replace(replace(name, 'refs/heads/', ''), 'refs/tags/', '') || ': ' || subject, char(10)
      ORDER BY name)
    FROM git_refs JOIN git_commits USING (id) WHERE name LIKE 'refs/%'
  files: SELECT group_concat(path, ' ' ORDER BY path) FROM git_files
  locks: SELECT git_locks()
expect:
  done:
    effects: [merge/ready-$first, delete/ready-$first, merge/ready-$second, delete/ready-$second, tag/train-$train]
    state:
      tips: |-
        draft-604: Start the service
        main: Land ready-$second
        train-$train: Land ready-$second
      files: README depots.conf zones.conf
      locks: ""
  undone:
    effects:
      - merge/ready-$first
      - delete/ready-$first
      - merge/ready-$second
      - delete/ready-$second
      - restore/ready-$second
      - drop-merge/main
      - restore/ready-$first
      - drop-merge/main
    state:
      tips: |-
        draft-604: Start the service
        main: Start the service
        ready-$first: Add delivery zones
        ready-$second: Add depots
      files: README
      locks: ""
