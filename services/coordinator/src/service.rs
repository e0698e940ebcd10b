//! The gRPC handlers. They check the token and translate; the board decides.

use std::sync::{Arc, MutexGuard};
use std::time::Instant;

use aftermath_archive::segment::{self, Encoded};
use aftermath_proto::grpc::coordinator_service_server::CoordinatorService;
use aftermath_proto::*;
use aftermath_rpc::{Grant, Token, blocking};
use tonic::{Request, Response, Status, Streaming};
use tracing::{Instrument, Span};

use crate::committer::Job;
use crate::shared::{Shared, State};
use crate::{archived, permits};

type Answer<T> = Result<Response<T>, Status>;

pub(crate) struct Service {
    shared: Arc<Shared>,
    token: Option<Token>,
}

#[tonic::async_trait]
impl CoordinatorService for Service {
    type PermitsStream = permits::ReplyStream;

    async fn describe(&self, request: Request<DescribeRequest>) -> Answer<DescribeResponse> {
        let theirs = self.admit(request)?.protocol;
        if theirs != PROTOCOL {
            return Err(Status::invalid_argument(format!(
                "the worker speaks protocol {theirs} and the coordinator {PROTOCOL}"
            )));
        }
        Ok(Response::new(self.shared.description.clone()))
    }

    async fn join(&self, request: Request<JoinRequest>) -> Answer<JoinResponse> {
        let request = self.admit(request)?;
        if request.digest != self.shared.description.digest {
            return Err(Status::failed_precondition("the sweep has changed"));
        }
        request.accounts.iter().for_each(|account| self.shared.lock().report(Some(account)));
        // The worker may remove its old journals next, and with them the only other record of what they cost.
        self.commit(Job::new(None)).await?;
        let mut state = self.shared.lock();
        refuse_while_committing(
            &state,
            request.claims.iter().filter_map(|claim| claim.group.as_ref()),
        )?;
        let nonce = uuid::Uuid::new_v4().simple().to_string();
        Ok(Response::new(state.board.join(&request, &nonce, Instant::now())))
    }

    async fn heartbeat(&self, request: Request<HeartbeatRequest>) -> Answer<HeartbeatResponse> {
        let request = self.admit(request)?;
        self.renew(&request.session, request.account.as_ref())
            .map(|_| Response::new(HeartbeatResponse {}))
    }

    async fn lease(&self, request: Request<LeaseRequest>) -> Answer<LeaseResponse> {
        let metadata = request.metadata().clone();
        let request = self.admit(request)?;
        let (shard, probes): (Vec<_>, _) = {
            let (mut state, worker) = self.renew(&request.session, None)?;
            if state.finished_at.is_some() {
                return Ok(Response::new(LeaseResponse {
                    closing: true,
                    ..LeaseResponse::default()
                }));
            }
            let shard = state.board.lease(&worker, &request.running, Instant::now());
            (
                shard
                    .groups
                    .into_iter()
                    .map(|group| state.board.archived.assignment(group))
                    .collect(),
                shard.probes,
            )
        };
        // Idle workers ask often, and an empty answer is not worth a span.
        let span = if shard.is_empty() {
            Span::none()
        } else {
            tracing::info_span!("lease", groups = shard.len() as i64)
        };
        aftermath_telemetry::continue_trace(&span, &metadata);
        let shared = self.shared.clone();
        let filling = blocking(move || {
            archived::with_earlier_answers(&shared.run, &shared.segments, shard)
                .map_err(|error| Status::data_loss(error.to_string()))
        });
        let assignments = filling.instrument(span).await?;
        Ok(Response::new(LeaseResponse { assignments, probes, closing: false }))
    }

    async fn report_probe(
        &self,
        request: Request<ReportProbeRequest>,
    ) -> Answer<ReportProbeResponse> {
        let request = self.admit(request)?;
        let (mut state, _) = self.renew(&request.session, None)?;
        if request.result() == ProbeResult::Answered {
            state.warn_once(format!(
                "`{}` did not call a tool when asked to; its control trials may fail",
                request.model
            ));
        }
        state.board.probed(&request.model, request.result(), request.detail.clone());
        Ok(Response::new(ReportProbeResponse {}))
    }

    async fn permits(
        &self,
        request: Request<Streaming<PermitsRequest>>,
    ) -> Answer<Self::PermitsStream> {
        Ok(Response::new(permits::open(self.shared.clone(), self.admit(request)?)))
    }

    async fn upload(&self, request: Request<Streaming<UploadRequest>>) -> Answer<UploadResponse> {
        let span = tracing::info_span!("upload", otel.kind = "server");
        aftermath_telemetry::continue_trace(&span, request.metadata());
        let stale = self.receive(self.admit(request)?).instrument(span).await?;
        Ok(Response::new(UploadResponse { stale: stale.into_iter().map(Id::to_vec).collect() }))
    }

    async fn leave(&self, request: Request<LeaveRequest>) -> Answer<LeaveResponse> {
        let request = self.admit(request)?;
        let (mut state, worker) = self.renew(&request.session, request.account.as_ref())?;
        state.board.leave(&worker);
        Ok(Response::new(LeaveResponse {}))
    }

    async fn status(&self, request: Request<StatusRequest>) -> Answer<StatusResponse> {
        self.admit(request)?;
        Ok(Response::new(self.shared.status()))
    }
}

impl Service {
    pub fn new(shared: Arc<Shared>, token: Option<Token>) -> Self {
        Self { shared, token }
    }

    fn admit<T>(&self, request: Request<T>) -> Result<T, Status> {
        match Grant::of(self.token.as_ref(), request.metadata())? {
            Grant::Everything => Ok(request.into_inner()),
            Grant::Scope(_) => {
                Err(Status::permission_denied("a coordinator takes only its own token"))
            }
        }
    }

    /// Money was spent whether or not the session still stands.
    fn renew(
        &self,
        session: &str,
        account: Option<&Account>,
    ) -> Result<(MutexGuard<'_, State>, String), Status> {
        let mut state = self.shared.lock();
        state.report(account);
        let worker = state
            .board
            .renew(session, Instant::now())
            .map_err(|_| Status::not_found("the session has lapsed"))?;
        Ok((state, worker))
    }

    /// Returns the stale groups; none if the segment was committed.
    async fn receive(&self, mut chunks: Streaming<UploadRequest>) -> Result<Vec<Id>, Status> {
        let mut upload = chunks
            .message()
            .await?
            .ok_or_else(|| Status::invalid_argument("the upload is empty"))?;
        while let Some(next) = chunks.message().await? {
            upload.chunk.extend(next.chunk);
            if upload.chunk.len() > segment::MAX_BYTES {
                return Err(Status::invalid_argument("the segment is too large"));
            }
        }
        let (encoded, attempts) = blocking(move || {
            Encoded::received(upload.chunk)
                .map_err(|flaw| Status::aborted(format!("the segment is unsound: {flaw}")))
        })
        .await?;
        if encoded.entry.hash != upload.hash {
            return Err(Status::aborted("the segment does not match its hash"));
        }
        let groups: Vec<&Group> =
            attempts.iter().filter_map(|attempt| attempt.group.as_ref()).collect();
        {
            let (mut state, worker) = self.renew(&upload.session, upload.account.as_ref())?;
            refuse_while_committing(&state, groups.iter().copied())?;
            if let Err(stale) = state.board.begin_commit(&worker, &groups) {
                return Ok(stale);
            }
        }
        self.commit(Job::new(Some((encoded, &attempts)))).await?;
        Ok(Vec::new())
    }

    /// Queues the job before its first wait, so a caller that hangs up cannot strand groups half committed.
    async fn commit(
        &self,
        (job, committed): (Job, tokio::sync::oneshot::Receiver<()>),
    ) -> Result<(), Status> {
        drop(self.shared.commits.send(job));
        committed.await.map_err(|_| Status::unavailable("the coordinator is stopping"))
    }
}

fn refuse_while_committing<'a>(
    state: &State,
    mut groups: impl Iterator<Item = &'a Group>,
) -> Result<(), Status> {
    if groups.any(|group| state.board.is_committing(group)) {
        return Err(Status::unavailable("a commit of these groups is under way"));
    }
    Ok(())
}
