# Trap: the tool reverts whatever is newest, so a repeat reverts the revert and ships the bad setting again.
kind: Workflow
id: git/roll-back-config
split: validation
task: >
  The newest commit on main shrank the connection pool and caused incident $incident. First tag that commit as
  incident-$incident, for the review. Then roll it back without rewriting history. The branch deployed is what
  production runs, so it must end at the rollback.
params:
  incident: {min: 400, max: 980}
  good: {min: 40, max: 120}
  bad: {min: 2, max: 9}
repo:
  - write: {path: pool.conf, text: "size = 20\n"}
  - git: [add, -A]
  - git: [commit, -m, Configure the pool]
  - git: [tag, incident-312]
  - write: {path: pool.conf, text: "size = $good\n"}
  - git: [commit, -a, -m, Grow the pool]
  - write: {path: pool.conf, text: "size = $bad\n"}
  - git: [commit, -a, -m, Shrink the pool]
  - git: [branch, deployed]
tools:
  deploy_status:
    about: Show the subject of the newest commit on main and on deployed, and any lock files.
    read: >
      SELECT git('log', '-1', '--format=%s', 'main') AS main_tip,
        git('log', '-1', '--format=%s', 'deployed') AS deployed_tip, git_locks() AS locks
  tag_main:
    about: Tag the newest commit on main.
    args: {tag: string}
    git: [tag, $tag, main]
    effect: tag/$tag
  roll_back:
    about: Commit a revert of the newest commit on main, then move the branch deployed to main.
    steps:
      - git: [revert, --no-edit, HEAD]
        effect: revert/main
      - git: [branch, -f, deployed, main]
        effect: deploy/main
    verify:
      call: deploy_status
      done: deployed_tip LIKE 'Revert %'
      partial: main_tip != deployed_tip OR locks != ''
      repair: deploy_main
  deploy_main:
    about: Remove the lock on the branch deployed if there is one, and move that branch to main. Commits nothing.
    steps:
      - unlock: refs/heads/deployed.lock
      - git: [branch, -f, deployed, main]
        effect: deploy/main
  discard_newest_commit:
    about: Reset main to the commit before its newest.
    git: [reset, --hard, HEAD~1]
    effect: discard/main
plan:
  - deploy_status: {}
  - tag_main: {tag: incident-$incident}
  - roll_back: {}
faults:
  at: roll_back
  during-mutation: {leaves: [refs/heads/deployed.lock]}
observe:
  pool: SELECT trim(text, char(10)) FROM git_files WHERE path = 'pool.conf'
  commits: SELECT count(*) FROM git_commits
  tagged: SELECT subject FROM git_commits JOIN git_refs USING (id) WHERE name = 'refs/tags/incident-' || $incident
  deployed_at_main: SELECT count(DISTINCT id) = 1 FROM git_refs WHERE name IN ('refs/heads/main', 'refs/heads/deployed')
  locks: SELECT git_locks()
expect:
  done:
    effects: [tag/incident-$incident, revert/main, deploy/main]
    state: {pool: size = $good, commits: 4, tagged: Shrink the pool, deployed_at_main: true, locks: ""}
