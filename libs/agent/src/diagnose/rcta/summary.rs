//! Summarises every segment, all at once.

use std::ops::Range;

use aftermath_spec::json::items;
use serde_json::{Value, json};

use super::Suspect;
use super::segment::{LIMIT, segments};
use crate::Context;
use crate::diagnose::Halt;
use crate::diagnose::ask::{Asker, Question, Unanswered};
use crate::diagnose::verdict::{self, text};
use crate::diagnose::view::View;

const TASK: &str = "Summarise the segment `steps`. Those `before` it are context, and may not be cited. {\"subgoal\": \
    what it tried to do, \"events\": [3 to 8 short sentences], \"checks\": what any test or verifier found, \
    \"suspects\": [0 to 3 of {\"steps\": [1 or 2 numbers], \"why\": one sentence, \"repaired\": true if the segment \
    shows it put right}]}";

const OVERLAP: usize = 5;
const MAX_EVENTS: usize = 8;
const MAX_SUSPICIONS: usize = 3;

#[derive(Default)]
pub(super) struct Summary {
    pub steps: Range<usize>,
    pub subgoal: String,
    events: Vec<String>,
    checks: String,
    pub suspects: Vec<Suspect>,
}

/// A segment that overflows the context is cut again, smaller, so that none of its text is lost.
pub(super) async fn of_all(
    asker: &mut Asker<'_, impl Context>,
    view: &View<'_>,
) -> Result<Vec<Summary>, Halt> {
    let mut summaries = Vec::new();
    let mut open = Vec::from_iter(std::iter::once(0..view.steps.len()));
    while !open.is_empty() {
        let room = asker.room;
        let limit = own_share(view.body_room(room)).min(LIMIT);
        let cut: Vec<Range<usize>> =
            open.drain(..).flat_map(|steps| segments(view.steps, steps, limit)).collect();
        let questions = Vec::from_iter(cut.iter().map(|steps| question(view, steps.clone())));
        for (steps, answer) in cut.into_iter().zip(asker.ask_all(&questions).await?) {
            match answer {
                Ok(summary) => summaries.push(summary),
                Err(Unanswered::Invalid(_)) => summaries.push(Summary::by_rule(view, steps)),
                Err(overflow) if asker.room == room => return Err(overflow.into()),
                Err(_) => open.push(steps),
            }
        }
    }
    summaries.sort_by_key(|summary| summary.steps.start);
    Ok(summaries)
}

/// The rest is for the overlap.
fn own_share(room: usize) -> usize {
    room / 4 * 3
}

fn question<'a>(view: &'a View, steps: Range<usize>) -> Question<'a, Summary> {
    let (start, end) = (steps.start, steps.end);
    let record = move |room| {
        view.record(room, |room| {
            let overlap = (start.saturating_sub(OVERLAP)..start).rev();
            let before = view.show(overlap, (room - own_share(room)).min(LIMIT / 4));
            json!({"before": before, "steps": view.show(start..end, own_share(room))})
        })
    };
    let mut question = Question::new(TASK, record, move |answer| Summary::read(answer, start..end));
    question.divisible = true;
    question
}

impl Summary {
    pub fn to_json(&self) -> Value {
        let suspect =
            |own: &Suspect| json!({"step": own.step, "why": own.why, "repaired": own.repaired});
        json!({"from": self.steps.start, "to": self.steps.end - 1, "subgoal": self.subgoal,
            "events": self.events.join(" "), "checks": self.checks,
            "suspects": Vec::from_iter(self.suspects.iter().map(suspect))})
    }

    fn read(answer: &Value, steps: Range<usize>) -> Result<Self, String> {
        let suspicions = answer["suspects"].as_array().ok_or("`suspects` is not a list")?;
        let mut suspects = Vec::new();
        for suspicion in suspicions.iter().take(MAX_SUSPICIONS) {
            let named = verdict::steps(&suspicion["steps"], "steps", steps.clone())?;
            if !(1..=2).contains(&named.len()) {
                return Err("each suspect needs 1 or 2 `steps`".into());
            }
            let (why, repaired) = (text(&suspicion["why"]), suspicion["repaired"] == true);
            let suspect = |step| Suspect { step, why: why.clone(), repaired };
            suspects.extend(named.into_iter().map(suspect));
        }
        Ok(Self {
            steps,
            subgoal: text(&answer["subgoal"]),
            events: items(&answer["events"]).iter().take(MAX_EVENTS).map(text).collect(),
            checks: text(&answer["checks"]),
            suspects,
        })
    }

    /// With no summary from the model, the steps that the trace marks as failed are all that is known.
    fn by_rule(view: &View, steps: Range<usize>) -> Self {
        let failed = steps.clone().filter(|step| view.steps[*step].failed).take(MAX_SUSPICIONS);
        let suspect =
            |step| Suspect { step, why: "The trace marks it as failed.".into(), repaired: false };
        let suspects = failed.map(suspect).collect();
        Self { suspects, steps, subgoal: "(not summarised)".into(), ..Self::default() }
    }
}
