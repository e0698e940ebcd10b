//! A trial's HTTP APIs, behind a proxy that sends each of the agent's requests at most once, and none of its own.
//!
//! A request goes through the trial as an ordinary call, in its recorded form. Its bytes wait in the [`Gateway`], where
//! the world finds them and leaves the response.

mod authority;
mod fault;
mod masking;
mod operation;
mod record;
pub(crate) mod upstream;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use aftermath_proto::ToolResult;
use aftermath_spec::Delivery;
use aftermath_spec::workflow::{FaultTarget, OutsideWorld, Upstream};
pub(crate) use authority::Authority;
use axum::body::{Body, Bytes};
use axum::http::request::Parts;
use axum::http::{Request, Response};
use http_body_util::BodyExt;
pub(crate) use operation::is_read;
pub(crate) use record::Recorded;
use tokio::task::JoinSet;
use url::Url;

use crate::Error;

pub(crate) struct Gateway {
    pub spec: OutsideWorld,
    pub upstreams: Vec<Upstream>,
    handover: Mutex<Handover>,
}

/// A request, as the agent sent it.
pub(crate) struct Exchange {
    /// Empty if the world has only one.
    pub upstream: String,
    /// Whose scheme, host and port it goes to.
    pub origin: Url,
    /// The proxy's origin, if the agent took that for the API's.
    pub alias: Option<String>,
    pub head: Parts,
    pub body: Bytes,
}

pub(crate) enum Answer {
    Response(Response<Body>),
    /// A reset or a hang.
    Lost(Delivery),
}

#[derive(Default)]
struct Handover {
    request: Option<Exchange>,
    answer: Option<Answer>,
    /// Credentials that the latest response held.
    secrets: Vec<String>,
    draining: JoinSet<()>,
}

impl Gateway {
    pub fn new(spec: &OutsideWorld) -> Self {
        Self { upstreams: spec.upstreams(), spec: spec.clone(), handover: Mutex::default() }
    }

    /// Leaves the request for the call that is about to be made.
    pub fn offer(&self, request: Exchange) {
        self.withhold();
        self.handover().request = Some(request);
    }

    pub fn take_answer(&self) -> Option<Answer> {
        self.handover().answer.take()
    }

    pub fn take_secrets(&self) -> Vec<String> {
        std::mem::take(&mut self.handover().secrets)
    }

    /// Sends the request that was offered.
    pub async fn forward(&self, route: &str, patience: Duration) -> Result<ToolResult, Error> {
        let offered = self.handover().request.take();
        let Exchange { origin, alias, head, body, .. } = offered.ok_or_else(|| {
            Error::NoAnswer { route: route.into(), why: "it was not the agent's".into() }
        })?;
        let connection = reach(&origin, patience).await?;
        let exchanged = async {
            let response = connection.send(Request::from_parts(head, body.into())).await?;
            record::read_start(response).await
        };
        let late = |_| {
            Err(std::io::Error::other(format!("none within {patience:?}; raise `world.timeout`")))
        };
        let (mut response, start) =
            (tokio::time::timeout(patience, exchanged).await.unwrap_or_else(late))
                .map_err(|why| Error::NoAnswer { route: route.into(), why: why.to_string() })?;
        let mut handover = self.handover();
        let result = record::result(&response, &start, &mut handover.secrets);
        if let Some(alias) = alias {
            upstream::point_links_at(&alias, &origin, response.headers_mut());
        }
        handover.answer = Some(Answer::Response(response));
        Ok(result)
    }

    /// Puts the fault's answer in the place of the API's.
    pub fn answer_with(&self, target: &FaultTarget) -> ToolResult {
        self.withhold();
        let (answer, result) = fault::answer(target);
        self.handover().answer = Some(answer);
        result
    }

    /// A response that the agent never gets is still read to its end: a server may give up its work when the caller goes.
    pub fn withhold(&self) {
        let mut handover = self.handover();
        if let Some(Answer::Response(response)) = handover.answer.take() {
            let mut body = response.into_body();
            handover.draining.spawn(async move { while let Some(Ok(_)) = body.frame().await {} });
        }
    }

    fn handover(&self) -> MutexGuard<'_, Handover> {
        self.handover.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) async fn reach(origin: &Url, patience: Duration) -> Result<upstream::Connection, Error> {
    let connection = tokio::time::timeout(patience, upstream::connect(origin)).await;
    let unreachable =
        |source| Error::Unreachable { origin: origin.origin().ascii_serialization(), source };
    connection.unwrap_or_else(|late| Err(late.into())).map_err(unreachable)
}
