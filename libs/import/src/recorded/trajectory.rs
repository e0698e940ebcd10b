//! Who&When, LongRCA, AgentRx and OpenAI chat records. Each message is one step, so a label's number stays true.

use std::collections::HashMap;

use aftermath_diagnose::role::Speaker;
use aftermath_diagnose::said;
use aftermath_proto::{Step, StepKind};
use aftermath_spec::recorded::RootCause;
use serde_json::Value;

use super::files::{Document, Input};
use super::message::{Answer, Author, Message, is_message};
use super::record::Record;
use super::steps;
use crate::value::{field, plain, whole};
use crate::{Error, Place, Warnings};

/// In Who&When and LongRCA, the speaker of every tool's result.
const TERMINAL: &str = "computer_terminal";

/// A record, with what tau-bench names it by.
pub(super) struct Read {
    pub record: Record,
    pub task: Option<String>,
    trial: Option<String>,
}

impl Read {
    /// Gives it an id that tells it from the others of its file.
    pub fn named(mut self, is_alone: bool, number: usize, input: &Input) -> Self {
        let own = match (&self.task, &self.trial) {
            (Some(task), Some(trial)) if !is_alone => Some(format!("{task}/{trial}")),
            (task, _) => task.clone(),
        };
        let place = (!is_alone).then(|| format!("{}#{}", input.name(), number + 1));
        self.record.id = self.record.id.or(own).or(place);
        self
    }
}

/// `None` if the document is no trajectory.
pub(super) fn read(document: &Document, warnings: &mut Warnings) -> Result<Option<Read>, Error> {
    let Document { value, place, .. } = document;
    if let Some(messages) = value.as_array() {
        let is_chat = messages.first().is_some_and(is_message);
        return is_chat.then(|| of_messages(messages, place)).transpose();
    }
    let mut names = ["history", "traj", "messages", "trajectory"].into_iter();
    let Some((name, messages)) = names.find_map(|name| Some((name, value[name].as_array()?)))
    else {
        return Ok(None);
    };
    let text = |names: &[&str]| Some(plain(field(value, names))).filter(|text| !text.is_empty());
    let mut record = convert(messages, name == "history", place)?;
    if messages.is_empty() {
        warnings.add("trajectories with no step", format!("{place}: `{name}` is empty"));
    }
    record.id = text(&["question_ID", "question_id", "trajectory_id", "id"]);
    if name == "history" {
        let source = record.id.as_ref().and_then(|id| id.rsplit_once("__"));
        record.source = source.map(|(source, _)| source.into());
        record.format = if record.source.is_some() { "longrca" } else { "who-and-when" };
    }
    record.goal = text(&["question"]).unwrap_or(record.goal);
    if let Some(verdict) = text(&["reward", "is_correct", "is_corrected"]) {
        record.expect.passed = passed(&verdict);
        if record.expect.passed.is_none() {
            let warning =
                format!("{place}: `{verdict:.20}` is no reward or verdict, so it is left out");
            warnings.add("verdicts that cannot be read", warning);
        }
    }
    if let Some(step) = text(&["mistake_step"]) {
        let role = plain(&value["mistake_agent"]);
        match root_cause(whole(&value["mistake_step"]), role, &record) {
            Some(root) => (record.expect.root_cause, record.counts.failures) = (Some(root), 1),
            None => warnings.add(
                "labels that name no step",
                format!("{place}: `mistake_step` {step:.20} is no step, so it is left out"),
            ),
        }
    }
    Ok(Some(Read { record, task: text(&["task_id"]), trial: text(&["trial"]) }))
}

pub(super) fn of_messages(messages: &[Value], place: &Place) -> Result<Read, Error> {
    Ok(Read { record: convert(messages, false, place)?, task: None, trial: None })
}

/// From a reward or a boolean, which data frames and spreadsheets also write as text.
fn passed(verdict: &str) -> Option<bool> {
    let verdict = verdict.trim().to_lowercase();
    let reward = verdict.parse::<f64>().ok().filter(|reward| reward.is_finite());
    reward.map(|reward| reward >= 1.0 - 1e-6).or(verdict.parse().ok())
}

/// `step` counts from 0.
pub(super) fn root_cause(step: Option<u64>, role: String, record: &Record) -> Option<RootCause> {
    let step = step.filter(|step| *step < record.steps.len() as u64)?;
    Some(RootCause { step: step as u32, role })
}

/// In a `history`, a name is the speaker whatever the role beside it: agents appear to each other as users.
fn convert(messages: &[Value], is_history: bool, place: &Place) -> Result<Record, Error> {
    let mut record = Record { format: "chat", ..Record::default() };
    // Ids are reused, so a result belongs to the latest call with its id.
    let mut tools: HashMap<String, String> = HashMap::new();
    for (number, value) in messages.iter().enumerate() {
        if !["role", "name", "type"].iter().any(|name| value[name].is_string()) {
            let message = format!("message {number}, counting from 0, has no `role`");
            return Err(place.error(message, "give each message a `role` and a `content`"));
        }
        // LangChain calls the role `type`, and may keep the rest under `data`.
        let role = value["type"].as_str().filter(|kind| Author::of(kind) != Author::Agent);
        let data = value.get("data").filter(|data| data.get("content").is_some());
        let message = Message::read(data.unwrap_or(value), role.unwrap_or("assistant"));
        let name = if message.name.trim().is_empty() { &message.role } else { &message.name };
        let speaker = Speaker::parse(name);
        let author = Author::of(if is_history { speaker.role } else { &message.role });
        let step = match (message.answers.first(), author) {
            (Some(first), _) => {
                let texts = message.answers.iter().map(|answer| &*answer.text);
                let texts = texts.chain([&*message.text]).filter(|text| !text.is_empty());
                let called = tools.get(&first.id).filter(|_| first.tool.is_empty());
                steps::answered(&Answer {
                    id: String::new(),
                    tool: called.unwrap_or(&first.tool).clone(),
                    text: texts.collect::<Vec<_>>().join("\n"),
                    is_error: message.answers.iter().any(Answer::failed),
                })
            }
            _ if author == Author::Tool || speaker.role.eq_ignore_ascii_case(TERMINAL) => {
                let (tool, text) = (speaker.role.into(), message.text.clone());
                steps::answered(&Answer { tool, text, ..Answer::default() })
            }
            (_, Author::System) => said(speaker.role, StepKind::System, &message.text),
            (_, Author::User) => said(speaker.role, StepKind::User, &message.text),
            _ => {
                record.counts.model_calls += 1;
                steps::turn(speaker.role, &message.text, &message.calls)
            }
        };
        let (handoff_to, aside) = (speaker.handoff_to.into(), speaker.aside.into());
        record.steps.push((0, Step { handoff_to, aside, ..step }));
        record.counts.tool_calls += message.calls.len();
        tools.extend(message.calls.into_iter().map(|call| (call.id, call.tool)));
    }
    steps::mark_transfers(&mut record.steps);
    record.goal = steps::request(&record.steps).unwrap_or_default();
    Ok(record)
}
