//! The sweep that every schedule runs, and the attempts that its groups give.

use std::sync::LazyLock;

use aftermath_proto::event::Kind;
use aftermath_proto::{Assignment, Attempt, Event, Fault, ModelCall, Mutation, Reply, ToolCall};
use aftermath_suite::{Catalogue, Plan, Source};

pub const MODEL: &str = "model";
pub const GROUPS: u32 = 8;
pub const CALLS_PER_GROUP: u32 = 3;
pub const CONCURRENCY: u64 = 3;
/// In calls, at a dollar each.
pub const BUDGET: u64 = 14;
pub const NANO_USD_PER_CALL: u64 = 1_000_000_000;

pub fn plan(with_budget: bool) -> Plan {
    static PLANS: LazyLock<[Plan; 2]> =
        LazyLock::new(|| [String::new(), format!("budget: {{usd: {BUDGET}}},")].map(read));
    PLANS[usize::from(with_budget)].clone()
}

fn read(budget: String) -> Plan {
    let sweep = format!(
        "{{apiVersion: aftermath.dev/v1alpha1, kind: Sweep, metadata: {{name: t}}, spec: {{ {budget}
            models: [{{name: {MODEL}, provider: openai, model: m, baseUrl: 'http://127.0.0.1:1',
                limits: {{concurrency: {CONCURRENCY}}},
                price: {{inputPerMillion: 1, outputPerMillion: 1}}}}],
            recovery: {{workflows: [simulated/pay], seeds: {GROUPS}, methods: [none],
                boundaries: [before-mutation, lost-ack]}}}}}}"
    );
    let mut catalogue = Catalogue::default();
    catalogue.add_source(Source::new("case.yaml", include_str!("case.yaml"))).unwrap();
    aftermath_eval::plan(Source::new("sweep.yaml", sweep).sweep().unwrap(), &catalogue).unwrap()
}

/// A fault trial pays never, once or twice, by its seed.
pub fn finished(assignment: &Assignment) -> Attempt {
    let group = assignment.group.as_ref().unwrap();
    let mut trials = group.blank_trials();
    for (index, trial) in (0..).zip(&mut trials) {
        let mut facts = vec![Kind::ToolCall(ToolCall { tool: "pay".into(), ..Default::default() })];
        let payments = if index == 0 { 1 } else { (group.seed + index) % 3 };
        let payment = Mutation { effect: "paid".into(), ..Mutation::default() };
        facts.extend((0..payments).map(|_| Kind::Mutation(payment.clone())));
        facts.extend((index > 0).then(|| Kind::Fault(Fault::default())));
        facts.push(Kind::Reply(Reply::default()));
        trial.events = facts.into_iter().map(event).collect();
    }
    assignment.attempt("{}".into(), trials)
}

/// It holds the answers so far, for a later attempt to use.
pub fn errored(assignment: &Assignment, answers: u32) -> Attempt {
    let mut attempt = assignment.errored("simulated");

    attempt.trials[0].events.splice(..0, (0..answers).map(answer));
    attempt
}

pub fn answer(step: u32) -> Event {
    event(Kind::ModelCall(ModelCall { step, ..ModelCall::default() }))
}

fn event(kind: Kind) -> Event {
    Event { time_unix_nano: 0, kind: Some(kind) }
}
