//! Sends finished attempts, and counts the trials that arrived whole.

use std::mem;

use aftermath_proto::Attempt;
use opentelemetry_proto::tonic::trace::v1::Span;
use prost::Message;

use crate::annotations::Annotations;
use crate::otlp::{BATCH_BYTES, Sender};
use crate::trial::Tracer;
use crate::{Collector, Error};

pub struct TrialExporter {
    tracer: Tracer,
    sender: Sender,
}

/// A count of trials. One that may have lost any of its spans is missed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Delivery {
    pub sent: u64,
    pub missed: u64,
}

/// Whole trials that travel together.
#[derive(Default)]
struct Batch {
    spans: Vec<Span>,
    bytes: usize,
    trials: u64,
}

impl TrialExporter {
    /// Checks the settings, without connecting yet. Needs a Tokio runtime.
    pub fn new(collector: &Collector, run_id: &str, sweep: &str) -> Result<Self, Error> {
        let tracer =
            Tracer { run_id: run_id.into(), sweep: sweep.into(), content: collector.content };
        Ok(Self { tracer, sender: Sender::new(collector, "aftermath")? })
    }

    /// Sends a trace for every trial and waits for the collector's answers.
    ///
    /// For a while after a failure it returns at once, with everything missed.
    pub async fn export(&mut self, attempts: &[Attempt], annotations: &Annotations) -> Delivery {
        let trials = attempts.iter().map(|attempt| attempt.trials.len() as u64).sum::<u64>();
        let mut sent = 0;
        let mut batch = Batch::default();
        'attempts: for attempt in attempts {
            for trial in &attempt.trials {
                if self.sender.is_paused() {
                    break 'attempts;
                }
                let spans = self.tracer.trace(attempt, trial, annotations);
                let bytes = spans.iter().map(Span::encoded_len).sum::<usize>();
                if batch.bytes + bytes > BATCH_BYTES {
                    sent += self.send(mem::take(&mut batch)).await;
                }
                batch.spans.extend(spans);
                batch.bytes += bytes;
                batch.trials += 1;
            }
        }
        sent += self.send(batch).await;
        Delivery { sent, missed: trials - sent }
    }

    /// Why trials were last missed. A later success does not clear it.
    pub fn last_error(&self) -> Option<&str> {
        self.sender.last_error()
    }

    /// Returns how many trials arrived. A collector does not say which spans it rejected, so
    /// that is all of them or none.
    async fn send(&mut self, batch: Batch) -> u64 {
        if self.sender.send(batch.spans).await.is_ok() { batch.trials } else { 0 }
    }
}
