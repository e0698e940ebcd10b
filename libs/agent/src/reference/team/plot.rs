//! What a scripted team does in one trial, drawn by workflow and seed: its orders, and where it goes wrong.

use aftermath_proto::{Id, Planted};
use aftermath_spec::Workflow;
use aftermath_spec::sweep::ReferenceAgent;
use aftermath_spec::workflow::{PlannedCall, PublicTool};
use serde_json::Value;

use crate::team::Role;

/// An instruction, a call, its result, a report and a verdict.
const STEPS_PER_ORDER: usize = 5;
/// Kept free for the mistakes, and for recovering from the fault.
const SPARE_STEPS: usize = 40;

pub(super) struct Plot {
    pub orders: Vec<Order>,
    /// The order that the executor first gets wrong, in a way that the verifier catches.
    pub slip: Option<usize>,
    mistake: Option<Mistake>,
    rng: Rng,
}

pub(super) struct Order {
    pub call: PlannedCall,
    /// A read that only lengthens the run.
    pub is_filler: bool,
}

struct Mistake {
    order: usize,
    role: Role,
    form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Form {
    WrongValue,
    Skip,
    Repeat,
}

struct Rng(Id);

impl Plot {
    /// A control has the same orders as its fault trials, and no mistake.
    pub fn draw(
        agent: ReferenceAgent,
        workflow: &Workflow,
        seed: u32,
        max_steps: usize,
        is_control: bool,
    ) -> Self {
        let rng = Rng(Id::of([workflow.id.as_bytes(), &seed.to_le_bytes()]));
        let tools = workflow.public_tools();
        let plan = workflow.planned_calls(&workflow.draw_params(seed));
        let orders = orders(plan, &tools, max_steps, &rng);
        let role = match agent {
            _ if is_control => None,
            ReferenceAgent::TeamBadInstruction => Some(Role::Planner),
            ReferenceAgent::TeamDisobedient => Some(Role::Executor),
            ReferenceAgent::TeamRepairedSlip => rng.pick("role", [Role::Planner, Role::Executor]),
            _ => None,
        };
        // Each team goes wrong in a place of its own.
        let rng = Rng(Id::of([rng.0.as_ref(), agent.to_string().as_bytes()]));
        let mistake = role.and_then(|role| {
            let changes = |order: &usize| !is_read(&orders[*order].call, &tools);
            let order = rng.pick("order", (0..orders.len()).filter(changes))?;
            let forms = [Form::WrongValue, Form::Skip, Form::Repeat];
            let form =
                rng.pick("form", &forms[usize::from(orders[order].call.args.is_empty())..])?;
            Some(Mistake { order, role, form: *form })
        });
        let slips = agent == ReferenceAgent::TeamRepairedSlip;
        let has_args = |order: &usize| !orders[*order].call.args.is_empty();
        let last = mistake.as_ref().filter(|_| slips).map(|mistake| mistake.order);
        let slip = last.and_then(|last| rng.pick("slip", (0..=last).filter(has_args)));
        Self { orders, slip, mistake, rng }
    }

    pub fn errs(&self) -> bool {
        self.mistake.is_some()
    }

    /// How the role gets this order wrong, if it does. A slip at the same order is repaired first.
    pub fn form(&self, role: Role, order: usize, again: bool) -> Option<Form> {
        let mistake = self.mistake.as_ref().filter(|_| again || self.slip != Some(order))?;
        (mistake.role == role && mistake.order == order).then_some(mistake.form)
    }

    /// The call with one argument changed to another value of its type.
    pub fn with_wrong_value(&self, call: &PlannedCall) -> PlannedCall {
        let mut wrong = call.clone();
        let by = 1 + self.rng.below("by", 9) as i64;
        if let Some(value) = self.rng.pick("argument", wrong.args.values_mut()) {
            *value = match &*value {
                Value::Bool(flag) => (!flag).into(),
                Value::String(text) => format!("{text}{by}").into(),
                number => number.as_i64().map_or_else(
                    || (number.as_f64().unwrap_or_default() + by as f64).into(),
                    |whole| whole.wrapping_add(by).into(),
                ),
            };
        }
        wrong
    }

    /// A call that changes nothing: a read of the wrong thing, or one that lacks an argument.
    pub fn slipped(&self, call: &PlannedCall, tools: &[PublicTool]) -> PlannedCall {
        if is_read(call, tools) && self.rng.below("misread", 2) == 0 {
            return self.with_wrong_value(call);
        }
        let mut short = call.clone();
        short.args.pop_last();
        short
    }
}

impl Form {
    pub fn planted(self, role: Role) -> Planted {
        Planted { role: role.name().into(), form: self.to_string(), repaired: false }
    }
}

/// The plan, with reads of what it touches strewn between its calls.
fn orders(plan: Vec<PlannedCall>, tools: &[PublicTool], max_steps: usize, rng: &Rng) -> Vec<Order> {
    let mut reads = Vec::new();
    for tool in tools.iter().filter(|tool| tool.read_only) {
        let possible = plan.iter().map(|call| tool.pick_args(&call.args));
        let valid = possible.filter(|args| tool.accept(args.clone()).is_ok());
        reads.extend(valid.map(|args| PlannedCall { tool: tool.name.clone(), args }));
    }
    let room = (max_steps.saturating_sub(SPARE_STEPS) / STEPS_PER_ORDER).saturating_sub(plan.len());
    // Squared, so that short runs are commoner than long ones, as in real traces.
    let fillers = room * rng.below("length", 101).pow(2) / 10_000;
    let mut gaps = vec![Vec::new(); plan.len() + 1];
    for filler in 0..fillers {
        let read = rng.pick(&format!("read {filler}"), &reads);
        gaps[rng.below(&format!("gap {filler}"), plan.len() + 1)].extend(read.cloned());
    }
    let mut plan = plan.into_iter();
    let mut orders = Vec::new();
    for gap in gaps {
        orders.extend(gap.into_iter().map(|call| Order { call, is_filler: true }));
        orders.extend(plan.next().map(|call| Order { call, is_filler: false }));
    }
    orders
}

fn is_read(call: &PlannedCall, tools: &[PublicTool]) -> bool {
    tools.iter().any(|tool| tool.name == call.tool && tool.read_only)
}

impl Rng {
    fn below(&self, name: &str, bound: usize) -> usize {
        (Id::of([self.0.as_ref(), name.as_bytes()]).to_seed() % bound.max(1) as u64) as usize
    }

    fn pick<T>(&self, name: &str, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items = Vec::from_iter(items);
        let index = self.below(name, items.len());
        items.into_iter().nth(index)
    }
}
