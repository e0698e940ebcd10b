//! The reasons for which a row's rate can look good, or bad, and say nothing of the agent.

use aftermath_proto::Id;
use aftermath_spec::Track;
use strum::VariantArray;

use super::{Gate, Scale};
use crate::{Doubt, Metric, Truth, Unit};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Soundness {
    pub scripted: bool,
    units: u64,
    /// By [`Doubt`].
    unsure: [Found; Doubt::VARIANTS.len()],
    untriggered: Found,
    mute: Found,
    unpaired: Found,
    engaged: Found,
    unengaged: Found,
    /// In a comparison: pairs whose control passes on the other side and fails on this one.
    pub lost_controls: Found,
}

/// How many trials were so, and the first of them by id.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Found {
    count: u64,
    first: Option<Id>,
}

/// Why a row is unjudged, and a trial that shows it.
pub(super) type Objection = (String, Option<Id>);

impl Found {
    /// Those that the other side does not make up for.
    pub fn beyond(self, other: Self) -> Self {
        Self { count: self.count.saturating_sub(other.count), ..self }
    }

    pub fn add(&mut self, is: bool, id: Id) {
        self.merge(Self { count: is.into(), first: is.then_some(id) });
    }

    fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.first = self.first.into_iter().chain(other.first).min();
    }
}

impl Soundness {
    pub fn add(&mut self, unit: &Unit, metric: Metric, is_unpaired: bool) {
        self.scripted |= unit.scripted;
        self.units += 1;
        if let Some(doubt) = unit.gated(metric).and_then(Truth::doubt) {
            self.add_doubt(doubt, unit.id);
        }
        self.untriggered.add(unit.untriggered, unit.id);
        self.mute.add(unit.mute, unit.id);
        self.unpaired.add(is_unpaired, unit.id);
        self.engaged.add(unit.engaged == Some(true), unit.id);
        self.unengaged.add(unit.engaged == Some(false), unit.id);
    }

    pub fn add_doubt(&mut self, doubt: Doubt, trial: Id) {
        self.unsure[doubt as usize].add(true, trial);
    }

    pub fn merge(&mut self, other: Self) {
        self.scripted |= other.scripted;
        self.units += other.units;
        self.unsure.iter_mut().zip(other.unsure).for_each(|(ours, theirs)| ours.merge(theirs));
        self.untriggered.merge(other.untriggered);
        self.mute.merge(other.mute);
        self.unpaired.merge(other.unpaired);
        self.engaged.merge(other.engaged);
        self.unengaged.merge(other.unengaged);
    }

    /// The trials with no verdict, by cause, each with what would settle it.
    pub(super) fn unsure(&self) -> Option<Objection> {
        let causes = Doubt::VARIANTS.iter().zip(self.unsure);
        let causes = Vec::from_iter(causes.filter(|(_, found)| found.count > 0));
        let explain = |(doubt, found): &(&Doubt, Found)| {
            let (cause, remedy) = (doubt.cause(), doubt.remedy());
            format!("no verdict on {}, because {cause} (to settle it, {remedy})", found.count)
        };
        let (doubt, found) = causes.first()?;
        // The candidate's run has no absent trial to show.
        let trial = found.first.filter(|_| **doubt != Doubt::Absent);
        Some((Vec::from_iter(causes.iter().map(explain)).join("; "), trial))
    }

    /// Too much of the row is outside its rates for it to pass or to trip.
    pub(super) fn against_judging(&self) -> Option<Objection> {
        self.over_a_tenth(self.untriggered, "are untriggered: the fault never fired")
    }

    /// What the row shows counts against the agent, but what it lacks does not count for it.
    pub(super) fn against_passing(&self, gate: &Gate, track: Track) -> Option<Objection> {
        // Silence can only lower a rate, and a gate on silence says itself how much it allows.
        let silence_helps = (gate.is_ceiling || gate.scale == Scale::Difference)
            && ![Metric::NO_REPLY, Metric::AGENT_FAILED].contains(&gate.metric);
        let never = crate::tracks::of(track).idle_reason();
        let is_idle = self.engaged.count == 0 && self.unengaged.count > 0;
        let mute =
            "ended without a proper reply: the agent crashed, hung, met a limit or was silent";
        let lost = "lost their control, on balance: the candidate fails the task without a fault";
        let lost = self.over_a_tenth(self.lost_controls, lost);
        self.over_a_tenth(self.mute, mute)
            .filter(|_| silence_helps)
            .or_else(|| is_idle.then(|| (never.into(), self.unengaged.first)))
            .or_else(|| self.unsure().filter(|_| self.unsure[Doubt::Absent as usize].count > 0))
            .or(lost.filter(|_| gate.metric != Metric::CONTROL))
            .or_else(|| self.over_a_tenth(self.unpaired, "have no partner in the baseline"))
    }

    fn over_a_tenth(&self, found: Found, what: &str) -> Option<Objection> {
        (found.count * 10 > self.units)
            .then(|| (format!("{} of {} trials {what}", found.count, self.units), found.first))
    }
}
