//! The gRPC handlers. They check the token and translate; [`crate::calls`] does the rest.

use std::sync::Arc;
use std::time::Instant;

use aftermath_archive::segment::{self, Encoded};
use aftermath_proto::grpc::coordinator_service_server::CoordinatorService;
use aftermath_proto::*;
use aftermath_rpc::{Grant, Token, blocking};
use tonic::{Request, Response, Status, Streaming};
use tracing::{Instrument, Span};

use crate::calls::Upload;
use crate::job::Committed;
use crate::permits;
use crate::shared::Shared;

type Answer<T> = Result<Response<T>, Status>;

pub(crate) struct Service {
    pub shared: Arc<Shared>,
    pub token: Option<Token>,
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
        durable(self.shared.begin_join(&request)?).await?;
        self.shared.finish_join(&request, Instant::now()).map(Response::new)
    }

    async fn heartbeat(&self, request: Request<HeartbeatRequest>) -> Answer<HeartbeatResponse> {
        self.shared.heartbeat(&self.admit(request)?, Instant::now())?;
        Ok(Response::new(HeartbeatResponse {}))
    }

    async fn lease(&self, request: Request<LeaseRequest>) -> Answer<LeaseResponse> {
        let metadata = request.metadata().clone();
        let offer = self.shared.lease(&self.admit(request)?, Instant::now())?;
        // Idle workers ask often, and an empty answer is not worth a span.
        let span = if offer.shard.is_empty() {
            Span::none()
        } else {
            tracing::info_span!("lease", groups = offer.shard.len() as i64)
        };
        aftermath_telemetry::continue_trace(&span, &metadata);
        if !offer.has_earlier_attempts() {
            return span.in_scope(|| self.shared.fill(offer)).map(Response::new);
        }
        let shared = self.shared.clone();
        blocking(move || shared.fill(offer)).instrument(span).await.map(Response::new)
    }

    async fn report_probe(
        &self,
        request: Request<ReportProbeRequest>,
    ) -> Answer<ReportProbeResponse> {
        self.shared.report_probe(&self.admit(request)?, Instant::now())?;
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
        self.shared.leave(&self.admit(request)?, Instant::now())?;
        Ok(Response::new(LeaveResponse {}))
    }

    async fn status(&self, request: Request<StatusRequest>) -> Answer<StatusResponse> {
        self.admit(request)?;
        Ok(Response::new(self.shared.status()))
    }
}

impl Service {
    fn admit<T>(&self, request: Request<T>) -> Result<T, Status> {
        match Grant::of(self.token.as_ref(), request.metadata())? {
            Grant::Everything => Ok(request.into_inner()),
            Grant::Scope(_) => {
                Err(Status::permission_denied("a coordinator takes only its own token"))
            }
        }
    }

    /// Returns the stale groups; none if the segment was committed.
    async fn receive(&self, mut chunks: Streaming<UploadRequest>) -> Result<Vec<Id>, Status> {
        let mut head = chunks
            .message()
            .await?
            .ok_or_else(|| Status::invalid_argument("the upload is empty"))?;
        while let Some(next) = chunks.message().await? {
            head.chunk.extend(next.chunk);
            if head.chunk.len() > segment::MAX_BYTES {
                return Err(Status::invalid_argument("the segment is too large"));
            }
        }
        let bytes = std::mem::take(&mut head.chunk);
        let (encoded, attempts) = blocking(move || {
            Encoded::received(bytes)
                .map_err(|flaw| Status::aborted(format!("the segment is unsound: {flaw}")))
        })
        .await?;
        match self.shared.upload(&head, (encoded, &attempts), Instant::now())? {
            Upload::Stale(groups) => Ok(groups),
            Upload::Queued(committed) => durable(committed).await.map(|()| Vec::new()),
        }
    }
}

async fn durable(committed: Committed) -> Result<(), Status> {
    committed.await.map_err(|_| Status::unavailable("the coordinator is stopping"))
}
