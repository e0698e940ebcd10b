//! Starts a shift's groups, probes and uploads, and takes in their results.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use aftermath_proto::journal_record::Kind;
use aftermath_proto::{Attempt, Exposure, Id, ReportProbeRequest};
use futures::FutureExt;

use super::{Held, Shift, stage};
use crate::journals::Handle;
use crate::link::in_time;
use crate::outbox::Sent;
use crate::recovered::Work;
use crate::workbench::{Backend, Workbench};
use crate::{Error, trial};

pub(super) enum Done {
    /// No attempt means that the group was suspended.
    Group(Id, Result<Option<Box<Attempt>>, aftermath_journal::Error>),
    Probe {
        reported: bool,
    },
    Upload(Sent),
}

impl Shift<'_> {
    /// Suspects go first, one at a time; then all the rest.
    pub(super) fn start_backlog(&mut self) {
        while let Some((work, journal, alone)) = self.backlog.pop_front_if(|_| self.alone.is_none())
        {
            self.alone = work.id().filter(|_| alone);
            self.start_group(work, journal);
        }
    }

    pub(super) fn start_group(&mut self, work: Work, journal: Handle) {
        let Some(id) = work.id() else { return };
        let (claim, evidence, bench) = (work.claim(), work.evidence.clone(), self.bench.clone());
        let held = Held { claim, journal: journal.clone(), evidence, task: None, suspended: false };
        let alone = self.alone == Some(id);
        let task = self.tasks.spawn(async move {
            Done::Group(id, run_and_journal(&bench, &work, &journal, alone).await)
        });
        self.held.insert(id, Held { task: Some(task), ..held });
    }

    pub(super) fn start_probe(&mut self, model: String) {
        let (bench, mut client, session) =
            (self.bench.clone(), self.link.client(), self.session.subscribe());
        let name = model.clone();
        let task = self.tasks.spawn(async move {
            let Some((subject, Backend::Server(caller))) = bench.models.get(&model) else {
                return Done::Probe { reported: true };
            };
            // A probe is refused its permit only when the model has been stopped, and then no one waits for it.
            let Some((result, detail)) = caller.probe(subject, bench.sweep.spec.uses_tools()).await
            else {
                return Done::Probe { reported: true };
            };
            let request = ReportProbeRequest {
                session: session.borrow().id.clone(),
                model,
                result: result.into(),
                detail,
            };
            Done::Probe { reported: in_time(client.report_probe(request)).await.is_ok() }
        });
        self.probes.insert(name, task).inspect(|superseded| superseded.abort());
    }

    pub(super) fn start_upload(&mut self) {
        let sending = self.outbox.send(self.link.client(), self.session.borrow().id.clone());
        self.tasks.spawn(sending.map(Done::Upload));
        self.uploading = true;
    }

    /// Waits up to `pause` for a task to end, and takes in all that have. Returns whether any had.
    pub(super) async fn collect(&mut self, pause: Duration) -> Result<bool, Error> {
        if self.tasks.is_empty() {
            tokio::time::sleep(pause).await;
        }
        let mut next =
            tokio::time::timeout(pause, self.tasks.join_next_with_id()).await.ok().flatten();
        let any = next.is_some();
        while let Some(ended) = next {
            match ended {
                Ok((task, done)) => self.take_in(task, done)?,
                Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
                Err(_cancelled) => {}
            }
            next = self.tasks.try_join_next_with_id();
        }
        Ok(any)
    }

    fn take_in(&mut self, task: tokio::task::Id, done: Done) -> Result<(), Error> {
        match done {
            Done::Group(id, attempt) => {
                // The group may have been dropped, and even leased again, since this task started.
                let Some(held) = self
                    .held
                    .get_mut(&id)
                    .filter(|held| held.task.as_ref().is_some_and(|own| own.id() == task))
                else {
                    return Ok(());
                };
                held.task = None;
                match attempt? {
                    Some(attempt) => {
                        held.claim.finished = true;
                        self.outbox.push(*attempt);
                    }
                    None => {
                        held.suspended = true;
                        self.alone = self.alone.filter(|alone| *alone != id);
                    }
                }
            }
            Done::Probe { reported } => self.must_rejoin |= !reported,
            Done::Upload(sent) => {
                self.uploading = false;
                self.must_rejoin |= sent.failed;
                self.outbox.put_back(sent.unsent);
                self.drop_groups(&sent.settled);
            }
        }
        Ok(())
    }
}

async fn run_and_journal(
    bench: &Workbench,
    work: &Work,
    journal: &Handle,
    alone: bool,
) -> Result<Option<Box<Attempt>>, aftermath_journal::Error> {
    let _place = stage::enter(alone).await;
    if work.exposure.waiting {
        let exposure = Exposure { waiting: false, alone, ..work.exposure.clone() };
        journal.append(Kind::Exposure(exposure)).await?;
    }
    // A bug that one group meets must not take the others with it.
    let ran = AssertUnwindSafe(trial::run_group(bench, work, journal)).catch_unwind().await;
    let Some(attempt) = ran.unwrap_or_else(|_| {
        let reason = "the worker met an internal error";
        let so_far =
            work.evidence.as_ref().and_then(|evidence| evidence.take(&bench.cases, reason));
        Ok(Some(so_far.unwrap_or_else(|| work.assignment.errored(reason))))
    })?
    else {
        return Ok(None);
    };
    journal.append(Kind::Finished(attempt.clone())).await?;
    Ok(Some(Box::new(attempt)))
}
