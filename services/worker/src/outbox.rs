//! Finished attempts on their way out: traces to the collector, then one segment to the coordinator.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use aftermath_archive::segment::Encoded;
use aftermath_proto::{Attempt, Group, Id, Segment, UploadRequest};
use aftermath_telemetry::{Annotations, TrialExporter};
use prost::Message;
use tokio::sync::Mutex;
use tracing::Instrument;

use crate::link::{Client, in_time};
use crate::meter::Meter;
use crate::pace::{SEGMENT_BYTES, Waiting};

const BACKLOG_BYTES: usize = 8 * SEGMENT_BYTES;
const CHUNK_BYTES: usize = 1 << 20;

pub(crate) struct Outbox {
    waiting: VecDeque<Parcel>,
    exporter: Option<Arc<Mutex<TrialExporter>>>,
    /// Its attempts were cut short, and end no lease.
    pub interrupted: bool,
    meter: Meter,
}

pub(crate) struct Parcel {
    attempt: Attempt,
    bytes: usize,
    since: Instant,
    traced: bool,
}

/// How an upload ended.
pub(crate) struct Sent {
    /// Groups that are archived, or that are no longer this worker's.
    pub settled: Vec<Id>,
    pub unsent: Vec<Parcel>,
    pub failed: bool,
}

impl Outbox {
    pub fn new(exporter: Option<TrialExporter>, meter: Meter) -> Self {
        Self {
            waiting: VecDeque::new(),
            interrupted: false,
            exporter: exporter.map(|exporter| Arc::new(Mutex::new(exporter))),
            meter,
        }
    }

    pub fn push(&mut self, attempt: Attempt) {
        self.waiting.push_back(Parcel {
            bytes: attempt.encoded_len(),
            attempt,
            since: Instant::now(),
            traced: false,
        });
    }

    pub fn put_back(&mut self, parcels: Vec<Parcel>) {
        parcels.into_iter().rev().for_each(|parcel| self.waiting.push_front(parcel));
    }

    pub fn retain(&mut self, keep: impl Fn(Id) -> bool) {
        self.waiting.retain(|parcel| group_id(&parcel.attempt).is_some_and(&keep));
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// No new work is taken while this holds, so a slow archive cannot fill the worker's memory.
    pub fn is_backed_up(&self) -> bool {
        self.bytes() >= BACKLOG_BYTES
    }

    pub fn is_due(&self, workers: u32) -> bool {
        let age = self.waiting.front().map(|oldest| oldest.since.elapsed()).unwrap_or_default();
        Waiting { groups: self.waiting.len(), bytes: self.bytes(), age }.is_due(workers)
    }

    /// Takes a segment's worth of attempts, and returns the future that sends them.
    pub fn send(
        &mut self,
        mut client: Client,
        session: String,
    ) -> impl Future<Output = Sent> + Send + use<> {
        let (mut parcels, mut bytes) = (Vec::new(), 0);
        while let Some(parcel) = self.waiting.pop_front_if(|_| bytes < SEGMENT_BYTES) {
            bytes += parcel.bytes;
            parcels.push(parcel);
        }
        let (exporter, meter, interrupted) =
            (self.exporter.clone(), self.meter.clone(), self.interrupted);
        async move {
            // Those sent before come first, so the rest is one slice.
            parcels.sort_by_key(|parcel| !parcel.traced);
            let traced = parcels.iter().filter(|parcel| parcel.traced).count();
            let segment = Segment {
                attempts: parcels
                    .iter_mut()
                    .map(|parcel| std::mem::take(&mut parcel.attempt))
                    .collect(),
            };
            // Traces go first: after a crash in between, the same ids are sent again, where the other order would lose them.
            if let Some(exporter) = exporter {
                trace(&mut *exporter.lock().await, &segment.attempts[traced..], &meter).await;
            }
            let encoded = tokio::task::block_in_place(|| Encoded::new(&segment));
            let mut chunks: Vec<_> = encoded
                .bytes
                .chunks(CHUNK_BYTES)
                .map(|chunk| UploadRequest { chunk: chunk.into(), ..UploadRequest::default() })
                .collect();
            chunks.insert(
                0,
                UploadRequest {
                    session,
                    hash: encoded.entry.hash,
                    account: Some(meter.read()),
                    chunk: Vec::new(),
                    interrupted,
                },
            );
            let span =
                tracing::info_span!("upload", otel.kind = "client", groups = parcels.len() as i64);
            let uploading = async {
                in_time(
                    client.upload(aftermath_telemetry::traced_request(tokio_stream::iter(chunks))),
                )
                .await
            };
            let stale = uploading.instrument(span).await.map(|response| response.stale);

            let mut sent = Sent { settled: Vec::new(), unsent: Vec::new(), failed: stale.is_err() };
            for (parcel, attempt) in parcels.into_iter().zip(segment.attempts) {
                let id = group_id(&attempt);
                match &stale {
                    Ok(stale)
                        if stale.is_empty()
                            || id.is_some_and(|id| stale.contains(&id.to_vec())) =>
                    {
                        sent.settled.extend(id)
                    }
                    _ => sent.unsent.push(Parcel { attempt, traced: true, ..parcel }),
                }
            }
            sent
        }
    }

    fn bytes(&self) -> usize {
        self.waiting.iter().map(|parcel| parcel.bytes).sum()
    }
}

async fn trace(exporter: &mut TrialExporter, attempts: &[Attempt], meter: &Meter) {
    let delivery = exporter.export(attempts, &Annotations::default()).await;
    if delivery.missed > 0 && meter.read().traces_missed == 0 {
        tracing::warn!(
            "the collector is missing traces: {}",
            exporter.last_error().unwrap_or_default()
        );
    }
    meter.add(|account| {
        account.traces_sent += delivery.sent;
        account.traces_missed += delivery.missed;
    });
}

fn group_id(attempt: &Attempt) -> Option<Id> {
    attempt.group.as_ref().map(Group::id)
}
