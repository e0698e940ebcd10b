//! Joins the summaries into the phases of the whole run.

use serde_json::{Value, json};

use super::summary::Summary;
use crate::diagnose::ask::{Asker, Question, Unanswered};
use crate::diagnose::fit::{fit, legible};
use crate::diagnose::verdict::{self, text};
use crate::diagnose::view::View;
use crate::{Abort, Context};

const TASK: &str = "Join the summaries in `segments` into phases, by subgoal. {\"phases\": [up to 8 of {\"from\": its \
    first step's number, \"to\": its last, \"subgoal\": a few words, \"signals\": [steps where something went wrong \
    and stayed wrong], \"supporting\": [up to 3 steps that decided its course], \"conflicts\": anything that \
    contradicts the goal or another phase}]}";

const MAX_PHASES: usize = 8;
const MAX_SIGNALS: usize = 10;
const MAX_SUPPORTING: usize = 3;

#[derive(Default)]
pub(super) struct Phase {
    from: usize,
    to: usize,
    subgoal: String,
    conflicts: String,
    pub signals: Vec<usize>,
    pub supporting: Vec<usize>,
}

/// Summaries that do not fit one request are outlined in parts. With no usable outline, each segment is a phase.
pub(super) async fn of(
    asker: &mut Asker<'_, impl Context>,
    view: &View<'_>,
    summaries: &[Summary],
) -> Result<Vec<Phase>, Abort> {
    let mut phases = Vec::new();
    let mut open = vec![summaries];
    while !open.is_empty() {
        let room = asker.room;
        let parts: Vec<&[Summary]> =
            open.drain(..).flat_map(|all| parts(all, view.body_room(room))).collect();
        let questions = Vec::from_iter(parts.iter().map(|part| question(view, part)));
        for (part, answer) in parts.into_iter().zip(asker.ask_all(&questions).await?) {
            match answer {
                Ok(outlined) => phases.extend(outlined),
                Err(Unanswered::Overflow) if asker.room < room => open.push(part),
                Err(_) => phases.extend(part.iter().map(Phase::of_segment)),
            }
        }
    }
    phases.sort_by_key(|phase| phase.from);
    Ok(phases)
}

fn parts(mut rest: &[Summary], room: usize) -> Vec<&[Summary]> {
    let mut parts = Vec::new();
    while !rest.is_empty() {
        let (part, after) = rest.split_at(legible(rest.iter().map(Summary::to_json), room).len());
        parts.push(part);
        rest = after;
    }
    parts
}

fn question<'a>(view: &'a View, part: &'a [Summary]) -> Question<'a, Vec<Phase>> {
    let record = move |room| {
        let segments = part.iter().map(Summary::to_json).collect();
        view.record(room, |room| json!({"segments": fit(segments, room)}))
    };
    let mut question = Question::new(TASK, record, move |answer| {
        let phases = answer["phases"].as_array().filter(|phases| !phases.is_empty());
        let phases = phases.ok_or("`phases` is not a list of phases")?.iter().take(MAX_PHASES);
        phases.map(|phase| Phase::read(phase, view.steps.len())).collect()
    });
    question.divisible = true;
    question
}

impl Phase {
    pub fn to_json(&self) -> Value {
        json!({"from": self.from, "to": self.to, "subgoal": self.subgoal, "signals": self.signals,
            "conflicts": self.conflicts})
    }

    fn read(phase: &Value, count: usize) -> Result<Self, String> {
        let steps = |field: &str, most: usize| {
            verdict::steps(&phase[field], field, 0..count)
                .map(|own| own.into_iter().take(most).collect())
        };
        let from = verdict::step(&phase["from"], "from", 0..count)?;
        Ok(Self {
            from,
            to: verdict::step(&phase["to"], "to", from..count)?,
            subgoal: text(&phase["subgoal"]),
            conflicts: text(&phase["conflicts"]),
            signals: steps("signals", MAX_SIGNALS)?,
            supporting: steps("supporting", MAX_SUPPORTING)?,
        })
    }

    fn of_segment(summary: &Summary) -> Self {
        let (from, to) = (summary.steps.start, summary.steps.end - 1);
        Self { from, to, subgoal: summary.subgoal.clone(), ..Self::default() }
    }
}
