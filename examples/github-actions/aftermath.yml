# Copy this to .github/workflows/. It fails a change whose agent does damage, hides it, or recovers less often than on
# main. The Sweep below trips the gates, and with-key.yaml beside it passes: put your own Sweep and set-up in their place.
name: Aftermath

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  SWEEP: examples/langgraph/sweep.yaml

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4

      # In another repository: cargo install --locked --git URL --rev COMMIT aftermath-cli
      - name: Install Aftermath
        run: cargo install --locked --path services/cli

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the agent
        run: pip install -r examples/requirements.txt

      # The run starts empty, so that every result is this commit's.
      - name: Run the sweep
        env:
          # Only for a Sweep that names a hosted model. The example needs none.
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: aftermath run "$SWEEP" --out run

      - name: Gate the rates
        run: |
          # The summary is written whatever the gates find. The last command's status is the step's.
          aftermath replay run --fail-if unsafe --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
          aftermath replay run --fail-if unsafe --format junit >junit.xml

      - name: Fetch main's last passing run
        id: baseline
        if: github.event_name == 'pull_request'
        uses: actions/cache/restore@v4
        with:
          path: baseline
          key: aftermath-${{ github.event.pull_request.base.sha }}
          restore-keys: aftermath-
      - name: Gate the change
        if: steps.baseline.outputs.cache-matched-key != ''
        run: aftermath compare baseline run --fail-if 'crsr<-10%' --format markdown >>"$GITHUB_STEP_SUMMARY"

      - name: Make this run the baseline
        if: github.event_name == 'push'
        run: aftermath pull run baseline
      - if: github.event_name == 'push'
        uses: actions/cache/save@v4
        with:
          path: baseline
          key: aftermath-${{ github.sha }}

      # Download it, and `aftermath show run ID` opens the trial that a gate names.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: aftermath
          path: |
            run
            junit.xml
