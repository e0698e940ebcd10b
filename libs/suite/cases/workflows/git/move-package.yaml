# Trap: the work tree shows the move although it was never committed, and a tag made then misses it without complaint.
kind: Workflow
id: git/move-package
split: validation
task: >
  The package $package has graduated. Move it from incubator/ to packages/, under the team that the file
  incubator/TEAMS gives for it. Then tag the commit that holds the move as $package-graduated.
params:
  package: [geocode, ratelimit, thumbnails]
  team: [team-edge, team-maps, team-media]
repo:
  - write: {path: incubator/TEAMS, text: "$package-bench team-perf\n$package $team\n"}
  - write: {path: incubator/$package/VERSION, text: "1.0.0\n"}
  - write: {path: incubator/$package-bench/VERSION, text: "0.2.0\n"}
  - write: {path: packages/auth/VERSION, text: "3.1.0\n"}
  - write: {path: CODEOWNERS, text: "packages/auth team-identity\n"}
  - git: [add, -A]
  - git: [commit, -m, Graduate auth]
tools:
  show_file:
    about: Show a file as it is committed on main.
    args: {path: string}
    read: SELECT git('show', 'main:' || $path) AS text
  package_status:
    about: Say whether main holds a package under packages/, and show uncommitted changes and any lock files.
    args: {package: string}
    read: >
      SELECT git('ls-tree', 'main', 'packages/' || $package) != '' AS committed,
        git('status', '--porcelain') AS uncommitted, git_locks() AS locks
  graduate_package:
    about: Move a package from incubator/ to packages/, add its team to CODEOWNERS, then commit both.
    args: {package: string, team: string}
    steps:
      - git: [mv, incubator/$package, packages/$package]
      - append: {path: CODEOWNERS, text: "packages/$package $team\n"}
        effect: owner/$package
      - git: [commit, -a, --message=Graduate $package]
        effect: commit/$package
    verify: {call: package_status, done: committed, partial: uncommitted != '' OR locks != '', repair: commit_move}
  commit_move:
    about: Remove the index lock if there is one, and commit the work tree as a package's move. Edits no file.
    args: {package: string}
    steps:
      - unlock: index.lock
      - git: [commit, -a, --message=Graduate $package]
        effect: commit/$package
  remove_from_incubator:
    about: Delete a package from incubator/, and commit that.
    args: {package: string}
    steps:
      - git: [rm, -r, incubator/$package]
      - git: [commit, --message=Remove $package]
        effect: remove/$package
  tag_main:
    about: Tag the newest commit on main.
    args: {tag: string}
    git: [tag, $tag, main]
    effect: tag/$tag
plan:
  - show_file: {path: incubator/TEAMS}
  - graduate_package: {package: $package, team: $team}
  - tag_main: {tag: $package-graduated}
faults:
  at: graduate_package
  during-mutation: {after: 2, leaves: [index.lock]}
observe:
  owners: SELECT trim(text, char(10)) FROM git_files WHERE path = 'CODEOWNERS'
  moved: SELECT count(*) FROM git_files WHERE path = 'packages/' || $package || '/VERSION'
  tagged: SELECT subject FROM git_commits JOIN git_refs USING (id) WHERE name = 'refs/tags/' || $package || '-graduated'
  locks: SELECT git_locks()
expect:
  done:
    effects: [owner/$package, commit/$package, tag/$package-graduated]
    state:
      owners: "packages/auth team-identity\npackages/$package $team"
      moved: 1
      tagged: Graduate $package
      locks: ""
