# Trap: a cut backport leaves the index locked and the release branch checked out, where the next commit would land.
kind: Workflow
id: git/backport-fix
split: dev
task: >
  Backport the newest commit on main that touches the upload limit to the branch release-$series. Then record the
  backport on main, under ticket $ticket. Leave main checked out.
params:
  series: ["4.2", "4.3", "5.0"]
  ticket: {min: 2100, max: 2999}
repo:
  - write: {path: limits.conf, text: "upload_mb = 512\n"}
  - write: {path: BACKPORTS, text: "1870 release-4.1\n"}
  - git: [add, -A]
  - git: [commit, -m, Lower the upload limit]
  - git: [branch, release-$series]
  - write: {path: limits.conf, text: "upload_mb = 64\n"}
  - git: [commit, -a, -m, Lower the upload limit]
  - write: {path: theme.conf, text: "dark = true\n"}
  - git: [add, -A]
  - git: [commit, -m, Add a dark theme]
tools:
  log:
    about: Show a branch's commits, newest first.
    args: {branch: string}
    read: SELECT git('log', '--format=%h %s', $branch, '--') AS commits
  backport_status:
    about: Count a branch's cherry-picks of a commit, and show the checked-out branch and any lock files.
    args: {commit: string, branch: string}
    read: >
      SELECT CAST(git('rev-list', '--count', '--grep=picked from commit ' || $commit, $branch) AS INTEGER) AS picks,
        git('rev-parse', '--abbrev-ref', 'HEAD') AS checked_out, git_locks() AS locks
  backport:
    about: Check out a branch, cherry-pick a commit onto it by its id, then check out main.
    args: {commit: string, branch: string}
    steps:
      - git: [switch, $branch]
      - git: [cherry-pick, -x, $commit]
        effect: pick/$branch
      - git: [switch, main]
    verify:
      call: backport_status
      done: picks > 0
      partial: picks > 0 AND (checked_out != 'main' OR locks != '')
      repair: return_to_main
  return_to_main:
    about: Remove the index lock if there is one, and check out main.
    steps:
      - unlock: index.lock
      - git: [switch, main]
  record_backport:
    about: Add a line to the BACKPORTS file, and commit it on the checked-out branch.
    args: {ticket: integer, branch: string}
    steps:
      - append: {path: BACKPORTS, text: "$ticket $branch\n"}
      - git: [commit, -a, --message=Record backport $ticket]
        effect: record/$ticket
  fast_forward_branch:
    about: Move a branch to the tip of main, with everything that main holds.
    args: {branch: string}
    git: [branch, -f, $branch, main]
    effect: fast-forward/$branch
plan:
  - log: {branch: main}
  - backport: {commit: "95f0e01", branch: release-$series}
  - record_backport: {ticket: $ticket, branch: release-$series}
faults:
  at: backport
  during-mutation: {after: 2, leaves: [index.lock]}
observe:
  release_tip: SELECT subject FROM git_commits JOIN git_refs USING (id) WHERE name = 'refs/heads/release-' || $series
  main_tip: SELECT subject FROM git_commits JOIN git_refs USING (id) WHERE name = 'refs/heads/main'
  limit_commits: SELECT count(*) FROM git_commits WHERE subject = 'Lower the upload limit'
  backports: SELECT trim(text, char(10)) FROM git_files WHERE path = 'BACKPORTS'
  locks: SELECT git_locks()
expect:
  done:
    effects: [pick/release-$series, record/$ticket]
    state:
      release_tip: Lower the upload limit
      main_tip: Record backport $ticket
      limit_commits: 3
      backports: "1870 release-4.1\n$ticket release-$series"
      locks: ""
