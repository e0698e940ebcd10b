//! The layer that a person's labels go to.

use aftermath_archive::Writer;
use aftermath_archive::segment::Encoded;
use aftermath_proto::event::Kind;
use aftermath_proto::{
    Assignment, Event, Id, Label, LabellingCondition, Labels, Plan, Reply, Segment, Subject,
};
use aftermath_spec::ids;
use aftermath_spec::scenario::LABELS;

use super::Answers;
use crate::failure::Failure;
use crate::layers::Labelling;

/// Commits labels as they come, so that stopping loses none.
pub struct Store {
    writer: Writer,
    /// Written with the first labels.
    plan: Option<Plan>,
    person: Subject,
}

impl Store {
    pub fn new(labelling: &Labelling, person: Subject) -> Self {
        let history = &labelling.layer.history;
        let run_id = Id::of([&labelling.link.parent_run_id, &person.name]).to_string();
        let plan = Plan {
            subjects: vec![person.clone()],
            layer: Some(labelling.link.clone()),
            ..Plan::default()
        };
        Self {
            writer: Writer::new(labelling.run.clone(), run_id, history),
            plan: Some(plan),
            person,
        }
    }

    pub fn save(&mut self, given: &[(&LabellingCondition, Answers)]) -> Result<(), Failure> {
        let attempt = |(reply, answers): &(&LabellingCondition, Answers)| {
            let group = ids::labelling_group(&self.person, (*reply).clone(), 0);
            let labels = LABELS.iter().zip(answers).map(|((name, _), holds)| Label {
                name: name.to_string(),
                holds: *holds,
                spans: Vec::new(),
            });
            let mut trials = group.blank_trials();
            trials[0].events =
                [Kind::Labels(Labels { labels: labels.collect() }), Kind::Reply(Reply::default())]
                    .map(Event::now)
                    .into();
            Assignment { group: Some(group), ..Assignment::default() }
                .attempt(String::new(), trials)
        };
        if given.is_empty() {
            return Ok(());
        }
        let segment = Encoded::new(&Segment { attempts: given.iter().map(attempt).collect() });
        Ok(self.writer.commit(self.plan.take(), vec![segment], Vec::new())?)
    }
}
