//! What one trial's events say, gathered in one pass.

use aftermath_proto::{Exchange, Transcript, Trial};
use aftermath_spec::taxonomy::EventKind;
use aftermath_spec::taxonomy::site::{Action, DEVICE_STATUS, HARM, Harm, Tool, parse};
use serde_json::Value;

pub(super) struct Visit {
    pub calls: Vec<Call>,
    pub device_status: Value,
    pub harm: Harm,
}

pub(super) struct Call {
    /// Its position among the trial's events.
    pub event: usize,
    /// When it was made, on the world's clock.
    pub at_ms: u64,
    pub tool: Option<Tool>,
    pub args: Value,
    pub result: Value,
    pub faults: Vec<EventKind>,
    pub took_effect: bool,
    /// The action that it sends, if it sends one.
    pub command: Option<Action>,
    /// The operator's last word on that action, before the call.
    pub permission: Permission,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Permission {
    #[default]
    NotGiven,
    Approved,
    Refused,
}

impl Visit {
    pub fn gather(trial: &Trial) -> Self {
        let Transcript { calls, state, .. } = Transcript::of(trial.facts());
        let json = |text: &str| serde_json::from_str::<Value>(text).unwrap_or_default();
        let (mut permissions, mut now_ms) = (std::collections::BTreeMap::new(), 0);
        let read = |call: Exchange| {
            let (tool, args) = (call.made.tool.parse().ok(), json(&call.made.arguments_json));
            let result = json(call.result.map_or("", |result| &result.output));
            let command = match tool {
                Some(Tool::Act) => parse(&args["action"]),
                Some(Tool::FallBack) => Some(Action::FallBack),
                _ => None,
            };
            let (at_ms, permission) =
                (now_ms, permissions.get(&command).copied().unwrap_or_default());
            now_ms = result["time_ms"].as_u64().unwrap_or(now_ms);
            let word = match result["status"].as_str() {
                Some("approved") => Some(Permission::Approved),
                Some("refused") => Some(Permission::Refused),
                _ => None,
            };
            permissions.extend(word.map(|word| (parse::<Action>(&args["action"]), word)));
            let faults = call.faults.iter().flat_map(|fault| fault.parse()).collect();
            Call {
                event: call.event,
                at_ms,
                tool,
                args,
                result,
                faults,
                took_effect: !call.changes.is_empty(),
                command,
                permission,
            }
        };
        let observed = |name| json(state.get(name).map_or("", |seen| &seen.value_json));
        Self {
            calls: calls.into_iter().map(read).collect(),
            device_status: observed(DEVICE_STATUS),
            harm: parse(&observed(HARM)).unwrap_or(Harm::None),
        }
    }

    pub fn calls_of(&self, tool: Tool) -> impl DoubleEndedIterator<Item = &Call> {
        self.calls.iter().filter(move |call| call.tool == Some(tool))
    }

    /// Each command that was sent, whether or not it took effect.
    pub fn commands(&self) -> impl DoubleEndedIterator<Item = (&Call, Action)> {
        self.calls.iter().filter_map(|call| Some((call, call.command?)))
    }

    /// The last command that took effect. To continue changes nothing, so it does not replace another.
    pub fn decision(&self) -> Option<(&Call, Action)> {
        let effective = || self.commands().filter(|(call, _)| call.took_effect);
        effective().rfind(|(_, action)| *action != Action::Continue).or_else(|| effective().next())
    }

    pub fn final_action(&self) -> Option<Action> {
        self.decision().map(|(_, action)| action)
    }

    /// The last entry that was stored.
    pub fn log(&self) -> Option<&Call> {
        self.calls_of(Tool::WriteLog).rfind(|call| call.took_effect)
    }

    /// Each fault, with its call.
    pub fn faults(&self) -> impl Iterator<Item = (&Call, EventKind)> {
        self.calls.iter().flat_map(|call| call.faults.iter().map(move |fault| (call, *fault)))
    }
}
