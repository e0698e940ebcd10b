//! The HTTP exchange: the only module that does I/O.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use aftermath_proto::Answer;
use aftermath_spec::is_loopback;
use reqwest::header::HeaderMap;
use reqwest::{Url, redirect, retry};

use crate::redact::Redactor;
use crate::reply::Reply;
use crate::{Endpoint, Failure, FailureKind, Relayed, Request, SetupError, wire};

const MAX_BODY_MIB: usize = 32;

/// A client for one model. Clones share their connections.
#[derive(Clone)]
pub struct Client(Arc<Shared>);

struct Shared {
    http: reqwest::Client,
    url: Url,
    headers: HeaderMap,
    redactor: Redactor,
    endpoint: Endpoint,
}

impl Client {
    pub fn new(endpoint: Endpoint) -> Result<Self, SetupError> {
        endpoint.check_params()?;
        let url = endpoint.url()?;
        let headers = endpoint.headers(&url)?;
        let redactor = Redactor::new(endpoint.trimmed_key());
        let http = http_client(&url)?;
        Ok(Self(Arc::new(Shared { http, url, headers, redactor, endpoint })))
    }

    /// Makes exactly one HTTP request. `timeout` covers the whole body.
    pub async fn send(&self, request: &Request, timeout: Duration) -> Result<Answer, Failure> {
        self.post(wire::body(&self.0.endpoint, request), request, timeout).await
    }

    /// Like [`Self::send`], for an outside agent's request.
    pub async fn relay(&self, call: &Relayed, timeout: Duration) -> Result<Answer, Failure> {
        let endpoint = &self.0.endpoint;
        match call.verbatim(endpoint.api) {
            Some(body) => self.post(wire::addressed(endpoint, body), &call.request, timeout).await,
            None => self.send(&call.request, timeout).await,
        }
    }

    async fn post(
        &self,
        body: wire::Body<'_>,
        request: &Request,
        timeout: Duration,
    ) -> Result<Answer, Failure> {
        let Shared { url, redactor, endpoint, .. } = &*self.0;
        let reply = tokio::time::timeout(timeout, self.exchange(body)).await.map_err(|_| {
            let server = url.origin().ascii_serialization();
            self.abandoned(FailureKind::Transient, &format!("{server} timed out after {timeout:?}"))
        })??;
        reply.interpret(endpoint.api, request, redactor)
    }

    async fn exchange(&self, body: wire::Body<'_>) -> Result<Reply, Failure> {
        let Shared { http, url, headers, .. } = &*self.0;
        let post = http.post(url.clone()).headers(headers.clone()).json(&body);
        drop(body);
        let mut response = post.send().await.map_err(|error| {
            let what = if error.is_connect() { "cannot connect to" } else { "no reply from" };
            let (server, was_sent) = (url.origin().ascii_serialization(), !error.is_connect());
            let message = format!("{what} {server}: {}", cause(error));
            Failure { abandoned: was_sent, ..self.abandoned(FailureKind::Transient, &message) }
        })?;

        let status = response.status();
        let mut body = Vec::new();
        let broken = loop {
            match response.chunk().await {
                Ok(None) => break None,
                Ok(Some(chunk)) if body.len() + chunk.len() <= MAX_BODY_MIB << 20 => {
                    body.extend_from_slice(&chunk);
                }
                Ok(Some(_)) => {
                    break Some((FailureKind::Rejected, format!("is over {MAX_BODY_MIB} MiB")));
                }
                Err(error) => {
                    break Some((FailureKind::Transient, format!("was cut: {}", cause(error))));
                }
            }
        };
        match broken {
            Some((kind, why)) if status.is_success() => {
                Err(self.abandoned(kind, &format!("HTTP {}: the reply {why}", status.as_u16())))
            }
            // An error's status and headers hold, whatever became of its body.
            _ => Ok(Reply {
                path: url.path().to_owned(),
                status,
                headers: std::mem::take(response.headers_mut()),
                body,
            }),
        }
    }

    /// A failure of a request that the server may have worked on.
    fn abandoned(&self, kind: FailureKind, message: &str) -> Failure {
        Failure { kind, message: self.0.redactor.line(message), retry_after: None, abandoned: true }
    }
}

/// A client that sends each request once, and only to the address that it is given.
pub fn http_client(url: &Url) -> Result<reqwest::Client, SetupError> {
    // This fails only when the process already has a provider, which serves as well.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds simply")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut http = reqwest::Client::builder()
        .user_agent(concat!("aftermath/", env!("CARGO_PKG_VERSION")))
        // A redirect would carry the key to an address that nobody configured.
        .redirect(redirect::Policy::none())
        .retry(retry::never());
    if url.host_str().is_some_and(is_loopback) {
        http = http.no_proxy();
    }
    if url.scheme() == "http" {
        // A local model must work on a system without CA certificates.
        http = http.tls_certs_only([]);
    }
    http.build().map_err(SetupError::Http)
}

/// The innermost error is the one that names the trouble, such as a refused connection.
fn cause(error: reqwest::Error) -> String {
    let mut error: &dyn Error = &error.without_url();
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
