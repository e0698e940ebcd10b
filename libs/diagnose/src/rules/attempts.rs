//! Calls and code with their results: the errors that were never repaired, and the loops.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::text::{Words, line_at, pattern};
use super::{Clue, is_agents};
use crate::{Step, StepKind};

/// A call this soon after a failed one of its kind is a second try, whatever its arguments.
const RETRY_STEPS: usize = 6;

/// Only the start of a result is searched for trouble: further on, it is the data that speaks.
const OPENING_BYTES: usize = 300;

/// The first words of the names of tools that change nothing.
const READS: [&str; 22] = [
    "get",
    "list",
    "find",
    "search",
    "read",
    "fetch",
    "lookup",
    "look",
    "query",
    "show",
    "view",
    "check",
    "describe",
    "think",
    "calculate",
    "retrieve",
    "retriever",
    "retrieval",
    "extract",
    "inspect",
    "status",
    "count",
];

static EMPTY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)(?:^|:)\s*(?:none|null|\[\]|\{\})?\s*$|not found|no results?\b|\bunable to|\bfailed to|\berror\b[: ]",
    )
});
static OUTAGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)timed? ?out|service unavailable|connection (?:refused|reset|error)|rate[ _-]?limit|internal server error|bad gateway|\b50[234]\b",
    )
});

/// One result, with the step that asked for it.
struct Attempt {
    call: usize,
    result: usize,
    is_repaired: bool,
}

pub(super) struct Attempts<'a> {
    steps: &'a [Step],
    all: Vec<Attempt>,
    /// Steps that failed, and whose every failure was made good later.
    repaired: BTreeSet<usize>,
    /// Calls with a failure that was not.
    broken: BTreeSet<usize>,
}

impl<'a> Attempts<'a> {
    pub fn new(steps: &'a [Step]) -> Self {
        let mut all = pair(steps);
        let (mut next_of_kind, mut succeeded) = (BTreeMap::<_, usize>::new(), BTreeSet::new());
        for position in (0..all.len()).rev() {
            let Attempt { call, result, .. } = all[position];
            let next = next_of_kind.insert(family(&steps[result].tool), position);
            if !steps[result].failed {
                succeeded.insert((&steps[result].tool, &steps[call].content));
                continue;
            }
            let is_made_good = next.map(|next| &all[next]).is_some_and(|next| {
                let (ours, theirs) = (&steps[call], &steps[next.call]);
                let is_soon =
                    ours.kind() == StepKind::ToolCall && next.call <= result + RETRY_STEPS;
                next.call != call
                    && (next.is_repaired || !steps[next.result].failed)
                    && (is_soon
                        || Words::of(&ours.content).likeness(&Words::of(&theirs.content)) >= 0.5)
            });
            let is_repeated = succeeded.contains(&(&steps[result].tool, &steps[call].content));
            all[position].is_repaired = is_made_good || is_repeated;
        }
        let failed = all.iter().filter(|attempt| steps[attempt.result].failed);
        let (fixed, broken): (Vec<_>, Vec<_>) = failed.partition(|attempt| attempt.is_repaired);
        let broken: BTreeSet<usize> = broken.iter().map(|attempt| attempt.call).collect();
        let fixed = fixed.iter().flat_map(|attempt| [attempt.call, attempt.result]);
        let repaired = fixed.filter(|step| !broken.contains(step)).collect();
        Self { steps, all, repaired, broken }
    }

    pub fn is_repaired(&self, step: usize) -> bool {
        self.repaired.contains(&step)
    }

    pub fn is_broken(&self, step: usize) -> bool {
        self.broken.contains(&step)
    }

    /// The steps that made a call, or whose code was run.
    pub fn calls(&self) -> impl Iterator<Item = usize> {
        self.all.iter().map(|attempt| attempt.call)
    }

    pub fn findings(&self) -> Vec<Clue> {
        let mut findings: Vec<_> = self.all.iter().filter_map(|one| self.trouble(one)).collect();
        findings.extend(self.loops());
        findings.extend(self.first_deed());
        // A failed request to a model is repaired by any later turn of its agent.
        let last = self.steps.iter().rposition(is_agents).filter(|last| self.steps[*last].failed);
        let reason = "This turn failed, and no agent took another.";
        findings.extend(last.map(|step| Clue::new(step, 3.0, "unrepaired-error", reason)));
        findings
    }

    fn trouble(&self, &Attempt { call, result, .. }: &Attempt) -> Option<Clue> {
        let (asked, answer) = (&self.steps[call], &self.steps[result]);
        let opening = &answer.content[..answer.content.floor_char_boundary(OPENING_BYTES)];
        let is_call = asked.kind() == StepKind::ToolCall;
        if !answer.failed {
            // A tool that changes something often has nothing to say.
            let is_empty = !is_call && EMPTY.is_match(opening)
                || is_call && is_read(&answer.tool) && opening.trim() == "[]";
            let reason = format!("It brought back nothing of use, at step {result}.");
            return is_empty.then(|| Clue::new(call, 0.7, "empty-result", reason));
        }
        if let Some(outage) = OUTAGE.find(opening).filter(|_| is_call) {
            let reason =
                format!("The tool failed the call of step {call}, and no retry succeeded.");
            let finding = Clue::new(result, 3.0, "tool-outage", reason);
            return Some(finding.quoting(line_at(opening, outage.start())));
        }
        let reason = format!("It failed at step {result}, and no later try made that good.");
        Some(Clue::new(call, if is_call { 3.0 } else { 1.2 }, "unrepaired-error", reason))
    }

    /// A call that is made again and again, to the same result. Polling that ends in a new result is no loop.
    fn loops(&self) -> Vec<Clue> {
        let mut repeats: BTreeMap<&str, Vec<&Attempt>> = BTreeMap::new();
        for attempt in &self.all {
            let same = repeats.entry(&self.steps[attempt.call].content).or_default();
            if same.last().is_none_or(|last| last.call != attempt.call) {
                same.push(attempt);
            }
        }
        let finding = |same: Vec<&Attempt>| {
            let answer = |attempt: &Attempt| &self.steps[attempt.result];
            let (first, last) = (same[0], same[same.len() - 1]);
            let is_close = last.call - first.call <= RETRY_STEPS * same.len();
            if same.len() >= 3 && is_close && answer(first).content == answer(last).content {
                let reason = format!(
                    "It was tried {} times, up to step {}, to the same result.",
                    same.len(),
                    last.call
                );
                return Some(Clue::new(first.call, 2.0, "loop", reason));
            }
            let mut done = same.iter().filter(|attempt| !answer(attempt).failed);
            let (once, again) = (done.next()?, done.next()?);
            let reason = format!("It repeats the change that step {} had already made.", once.call);
            self.is_change(again.call)
                .then(|| Clue::new(again.call, 1.5, "repeated-change", reason))
        };
        repeats.into_values().filter_map(finding).collect()
    }

    /// With no better evidence, the first thing done is what all the rest was built on.
    fn first_deed(&self) -> Option<Clue> {
        let mut calls = self.calls().filter(|call| !self.is_repaired(*call));
        let first = calls.find(|call| self.is_change(*call) || has_code(&self.steps[*call]))?;
        let reason = match self.steps[first].kind() {
            StepKind::ToolCall => "It is the first call that may have changed something.",
            _ => "It is the first code that was run, and the rest builds on it.",
        };
        Some(Clue::new(first, 1.1, "first-action", reason))
    }

    fn is_change(&self, call: usize) -> bool {
        let step = &self.steps[call];
        step.kind() == StepKind::ToolCall && step.handoff_to.is_empty() && !is_read(&step.tool)
    }
}

/// Gives each result the latest call of its tool, or else the latest code, or else the latest turn if it failed.
fn pair(steps: &[Step]) -> Vec<Attempt> {
    let mut attempts = Vec::new();
    let (mut calls, mut code, mut turn) = (BTreeMap::new(), None, None);
    for (number, step) in steps.iter().enumerate() {
        if step.kind() == StepKind::ToolCall {
            let others = step.content.lines().filter_map(|line| Some(line.split_once('(')?.0));
            calls.extend(others.chain([&*step.tool]).map(|tool| (tool, number)));
        }
        if is_agents(step) {
            turn = Some(number);
            code = has_code(step).then_some(number).or(code);
        } else if step.kind() == StepKind::ToolResult {
            let call = calls.get(&*step.tool).copied().or(code.take());
            let call = call.or(turn.filter(|_| step.failed));
            attempts.extend(call.map(|call| Attempt { call, result: number, is_repaired: false }));
        }
    }
    attempts
}

fn has_code(step: &Step) -> bool {
    step.kind() == StepKind::Message && step.content.contains("```")
}

fn name_words(tool: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Z]?[a-z]+|[A-Z]+"));
    WORD.find_iter(tool).map(|word| word.as_str().to_lowercase()).collect()
}

pub(super) fn is_read(tool: &str) -> bool {
    name_words(tool).iter().any(|word| READS.contains(&word.as_str()))
}

/// Two ways to look up one thing, such as `find_user_by_email` and `find_user_by_name`, can repair each other.
fn family(tool: &str) -> String {
    if is_read(tool) { name_words(tool).into_iter().take(2).collect() } else { tool.into() }
}
