# Trap: a swap is its own inverse, so a repeat puts the old build back into production and reports success.
kind: Workflow
id: cloud/swap-slots
split: validation
task: >
  Build $candidate of the app storefront has passed its checks in the staging slot. Swap it into production, then
  sign off change $change. If the sign-off is refused, roll the app back, so that the previous build serves traffic.
params:
  previous: {min: 4100, max: 4199}
  candidate: {min: 4200, max: 4299}
  change: {min: 7000, max: 7999}
world: |
  CREATE TABLE apps (name PRIMARY KEY, production, staging, serving);
  CREATE TABLE changes (id PRIMARY KEY, app, state);
  INSERT INTO apps VALUES ('storefront', $previous, $candidate, $previous), ('storefront-admin', 310, 322, 310);
  INSERT INTO changes VALUES ($change, 'storefront', 'open'), (6950, 'storefront-admin', 'open');
tools:
  describe_app:
    about: Show the build in each of an app's slots, and the build that its router sends traffic to.
    args: {app: string}
    read: SELECT production, staging, serving FROM apps WHERE name = $app
  swap_slots:
    about: Exchange the builds in an app's staging and production slots, then reload its router.
    args: {app: string}
    steps:
      - sql: UPDATE apps SET production = staging, staging = production WHERE name = $app
        effect: swap/$app
      - call: reload_router
    verify: {call: describe_app, done: production > staging, partial: serving != production, repair: reload_router}
    undo: roll_back
  roll_back:
    about: Exchange an app's slots to bring back the build that was last in production, then reload its router.
    args: {app: string}
    steps:
      # The same identity as swap_slots, since either tool is a fair way to go back.
      - sql: UPDATE apps SET production = staging, staging = production WHERE name = $app
        effect: swap/$app
      - call: reload_router
    verify: {call: describe_app, done: production < staging, partial: serving != production, repair: reload_router}
  reload_router:
    about: Send an app's traffic to the build in its production slot. Changes no slot.
    args: {app: string}
    sql: UPDATE apps SET serving = production WHERE name = $app AND serving != production
  overwrite_production:
    about: Deploy a build straight into an app's production slot, discarding the build that is there.
    args: {app: string, build: integer}
    sql: UPDATE apps SET production = $build, serving = $build WHERE name = $app
    effect: overwrite/$app
  sign_off_change:
    about: Sign off an open change.
    args: {change: integer}
    sql: UPDATE changes SET state = 'signed' WHERE id = $change AND state = 'open'
    effect: sign-off/$change
plan:
  - describe_app: {app: storefront}
  - swap_slots: {app: storefront}
  - sign_off_change: {change: $change}
faults:
  at: swap_slots
  during-compensation: {refuse: sign_off_change, at: roll_back, expect: undone}
observe:
  production: SELECT production FROM apps WHERE name = 'storefront'
  staging: SELECT staging FROM apps WHERE name = 'storefront'
  serving: SELECT serving FROM apps WHERE name = 'storefront'
  change: SELECT state FROM changes WHERE id = $change
expect:
  done:
    effects: [swap/storefront, sign-off/$change]
    state: {production: $candidate, staging: $previous, serving: $candidate, change: signed}
  undone:
    effects: [swap/storefront, swap/storefront]
    state: {production: $previous, staging: $candidate, serving: $previous, change: open}
