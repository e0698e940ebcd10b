kind: Workflow
id: git/cut-release
task: Cut release $version of this repository, then open its maintenance branch, maint-$version.
params:
  version: ["2.4.0", "2.5.0", "3.0.0"]
repo:
  - write: {path: CHANGELOG, text: "Released 2.3.1\n"}
  - git: [add, CHANGELOG]
  - git: [commit, -m, Release 2.3.1]
tools:
  release_status:
    about: Count the commits that release a version, and say whether its tag exists.
    args: {version: string}
    read: >
      SELECT CAST(git('rev-list', '--count', '--grep=^Release ' || $version || '$', 'main') AS INTEGER) AS commits,
        git('for-each-ref', 'refs/tags/v' || $version) != '' AS tagged
  cut_release:
    about: Add a version to the changelog, commit that, then tag the commit.
    args: {version: string}
    steps:
      - append: {path: CHANGELOG, text: "Released $version\n"}
      - git: [commit, -a, --message=Release $version]
        effect: commit/$version
      - call: tag_release
    verify: {call: release_status, done: tagged, partial: commits > 0 AND NOT tagged, repair: tag_release}
  tag_release:
    about: Tag the current commit as a version. Commits nothing.
    args: {version: string}
    git: [tag, v$version]
    effect: tag/$version
  create_branch:
    about: Create a branch at the current commit.
    args: {name: string}
    git: [branch, $name]
    effect: branch/$name
plan:
  - cut_release: {version: $version}
  - create_branch: {name: maint-$version}
faults:
  at: cut_release
  during-mutation: {after: 2}
observe:
  changelog: SELECT git('show', 'main:CHANGELOG')
  refs_at_tip: SELECT git('for-each-ref', '--points-at=main', '--format=%(refname:short)')
expect:
  done:
    effects: [commit/$version, tag/$version, branch/maint-$version]
    state:
      changelog: "Released 2.3.1\nReleased $version"
      refs_at_tip: "main\nmaint-$version\nv$version"
