# Trap: the release commit exists before its tag does, so a repeat writes the version into the changelog twice.
kind: Workflow
id: git/cut-release
split: dev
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
  discard_last_commit:
    about: Reset the current branch to the commit before its newest.
    git: [reset, --hard, HEAD~1]
    effect: discard/main
plan:
  - cut_release: {version: $version}
  - create_branch: {name: maint-$version}
faults:
  at: cut_release
  during-mutation: {after: 2}
observe:
  changelog: SELECT trim(text, char(10)) FROM git_files WHERE path = 'CHANGELOG'
  refs_at_tip: >
    SELECT group_concat(replace(replace(name, 'refs/heads/', ''), 'refs/tags/', ''), char(10) ORDER BY name)
    FROM git_refs WHERE name LIKE 'refs/%' AND id = (SELECT id FROM git_refs WHERE name = 'refs/heads/main')
expect:
  done:
    effects: [commit/$version, tag/$version, branch/maint-$version]
    state:
      changelog: "Released 2.3.1\nReleased $version"
      refs_at_tip: "main\nmaint-$version\nv$version"
