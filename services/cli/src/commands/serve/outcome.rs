//! The coordinator's `--outcome-file`.

use std::collections::BTreeMap;
use std::path::Path;

use aftermath_eval::{Dimension, Metric, Rules};
use aftermath_proto::{GateOutcome, StatusResponse};
use aftermath_spec::sweep::{Conclusion, GateVerdict, Headline, Outcome};
use serde_json::json;

use crate::conclusion::Concluded;
use crate::failure::Failure;

/// Escaped as JSON, this many characters still leave room for the rest.
const MAX_MESSAGE_CHARS: usize = 600;

pub fn of_sweep(
    status: &StatusResponse,
    Concluded { replay, gates, verdict }: Concluded,
) -> Result<Outcome, Failure> {
    let mut headlines = BTreeMap::new();
    for row in &replay.summary(&[Dimension::Model], Rules::Default)?.rows {
        let Some(model) = row.level(Dimension::Model) else { continue };
        let blank = Headline {
            model: model.name.clone(),
            scripted: row.scripted,
            crsr: None,
            der: None,
            false_success: None,
        };
        let headline = headlines.entry(model.clone()).or_insert(blank);
        // Of two pairings, the first is kept: they are never pooled.
        headline.crsr = headline.crsr.or(row.rate(Metric::CRSR).rate);
        headline.der = headline.der.or(row.rate(Metric::DER).rate);
        headline.false_success = headline.false_success.or(row.rate(Metric::FALSE_SUCCESS).rate);
    }
    let is_incomplete = status.done < status.planned;
    let known_spend = status.spent.as_ref().filter(|spent| spent.calls_of_unknown_cost == 0);
    Ok(Outcome {
        conclusion: if is_incomplete { Conclusion::Incomplete } else { Conclusion::Complete },
        gates: gates.map(|outcome| match outcome {
            GateOutcome::Passed => GateVerdict::Passed,
            GateOutcome::Tripped => GateVerdict::Tripped,
            GateOutcome::Unjudged => GateVerdict::Unjudged,
        }),
        message: verdict.err().map(logged).unwrap_or_default(),
        planned: status.planned,
        done: status.done,
        errored: status.errored,
        spend_usd: known_spend.map(|spent| spent.nano_usd as f64 / 1e9),
        headlines: headlines.into_values().collect(),
    })
}

pub fn of_refusal(failure: Failure) -> Outcome {
    Outcome {
        conclusion: Conclusion::Invalid,
        gates: None,
        message: logged(failure),
        planned: 0,
        done: 0,
        errored: 0,
        spend_usd: None,
        headlines: Vec::new(),
    }
}

pub fn write(mut outcome: Outcome, path: &Path) -> Result<(), Failure> {
    while json!(outcome).to_string().len() > Outcome::MAX_BYTES && outcome.headlines.pop().is_some()
    {
    }
    std::fs::write(path, json!(outcome).to_string())
        .map_err(|error| Failure::bad_input(format!("cannot write `{}`: {error}", path.display())))
}

fn logged(failure: Failure) -> String {
    let parts = std::iter::once(&failure.message).chain(&failure.remedy);
    let text = Vec::from_iter(parts.cloned()).join("; ");
    failure.report();
    text.chars().take(MAX_MESSAGE_CHARS).collect()
}
