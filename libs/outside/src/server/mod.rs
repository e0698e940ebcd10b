//! One trial's addresses: a loopback port of its own, under a random path. It only translates; the trial answers.

pub(crate) mod mcp;
mod model;
mod plain;

use std::io;
use std::sync::Arc;

use aftermath_model::{Relayed, RelayedAnswer};
use aftermath_proto::ToolResult;
use aftermath_spec::Delivery;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::{NativeResult, Toolset};

/// The body of a 504.
pub(crate) const GATEWAY_TIMEOUT: &str = "504 Gateway Timeout";
const MAX_CALL_BYTES: usize = 4 << 20;
const MAX_MODEL_REQUEST_BYTES: usize = 32 << 20;
const MAX_CONNECTIONS: usize = 256;

/// Dropping it closes the port and every connection.
pub(crate) struct Server {
    /// Below it are `/mcp`, `/tools` and `/v1`.
    pub url: String,
    /// An error means that a connection could not be accepted.
    pub requests: mpsc::Receiver<io::Result<Request>>,
    hang_up: Arc<Notify>,
    _accepting: JoinSet<()>,
}

pub(crate) enum Request {
    Tool { name: String, arguments: String, answer: oneshot::Sender<Served> },
    Model { call: Box<Relayed>, answer: oneshot::Sender<RelayedAnswer> },
}

pub(crate) struct Served {
    pub result: ToolResult,
    /// An outside world's result, to pass on as it came.
    pub native: Option<NativeResult>,
    /// How the result is to arrive.
    pub delivery: Delivery,
}

/// What a handler has: the way to the trial, and to its own connection.
#[derive(Clone)]
struct Desk {
    tools: Arc<Toolset>,
    model: Option<Arc<str>>,
    requests: mpsc::Sender<io::Result<Request>>,
    reset: CancellationToken,
}

impl Server {
    pub async fn start(tools: &Toolset, model: Option<&str>) -> io::Result<Self> {
        let listener = TcpListener::bind(("127.0.0.1", 0)).await?;
        let secret = format!("/{}", uuid::Uuid::new_v4().simple());
        let url = format!("http://{}{secret}", listener.local_addr()?);
        let mut routes = Router::new()
            .route("/mcp", any(mcp::handle))
            .route("/mcp/", any(mcp::handle))
            .route("/tools", get(plain::list))
            .route("/tools/{name}", post(plain::call))
            .layer(DefaultBodyLimit::max(MAX_CALL_BYTES));
        if model.is_some() {
            routes = routes
                .nest("/v1", model::routes().layer(DefaultBodyLimit::max(MAX_MODEL_REQUEST_BYTES)));
        }
        let routes = Router::new().nest(&secret, routes);
        let (sender, requests) = mpsc::channel(MAX_CONNECTIONS);
        let desk = Desk {
            tools: Arc::new(tools.clone()),
            model: model.map(Into::into),
            requests: sender,
            reset: CancellationToken::new(),
        };
        let (mut accepting, hang_up) = (JoinSet::new(), Arc::<Notify>::default());
        accepting.spawn(accept(listener, routes, desk, hang_up.clone()));
        Ok(Self { url, requests, hang_up, _accepting: accepting })
    }

    /// Closes the connections of an agent that was killed, and drops their requests. The address stays open.
    pub fn hang_up(&mut self) {
        let waiting = std::iter::from_fn(|| self.requests.try_recv().ok());
        waiting.for_each(drop);
        self.hang_up.notify_one();
    }
}

async fn accept(listener: TcpListener, routes: Router, desk: Desk, hang_up: Arc<Notify>) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            biased;
            () = hang_up.notified() => connections.abort_all(),
            Some(_) = connections.join_next() => {}
            accepted = listener.accept(), if connections.len() < MAX_CONNECTIONS => match accepted {
                Ok((stream, _)) => {
                    let desk = Desk { reset: CancellationToken::new(), ..desk.clone() };
                    connections.spawn(converse(stream, routes.clone(), desk));
                }
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                // The port stays bound, so that the agent does not act on a refusal before it is ended.
                Err(error) => drop(desk.requests.send(Err(error)).await),
            },
        }
    }
}

async fn converse(mut stream: TcpStream, routes: Router, desk: Desk) {
    let reset = desk.reset.clone();
    let service = TowerToHyperService::new(routes.layer(Extension(desk)));
    // Either setting fails only on a connection that is gone already.
    let _ = stream.set_nodelay(true);
    let serving = http1::Builder::new().serve_connection(TokioIo::new(&mut stream), service);
    if reset.run_until_cancelled(serving).await.is_none() {
        // Closing then sends RST, not FIN.
        let _ = stream.set_zero_linger();
    }
}

impl Desk {
    /// A request that the trial drops is never answered: its agent is about to be ended, and must not act on an error.
    async fn ask<T>(&self, request: impl FnOnce(oneshot::Sender<T>) -> Request) -> T {
        let (sender, answer) = oneshot::channel();
        drop(self.requests.send(Ok(request(sender))).await);
        match answer.await {
            Ok(answer) => answer,
            Err(_) => std::future::pending().await,
        }
    }

    async fn call(&self, name: String, arguments: String) -> Served {
        self.ask(|answer| Request::Tool { name, arguments, answer }).await
    }

    /// Sends the response, or lets the fault arrive in its place.
    async fn deliver(&self, delivery: Delivery, response: Response) -> Response {
        match delivery {
            Delivery::ToolError => return response,
            Delivery::Http504 => {
                return (StatusCode::GATEWAY_TIMEOUT, GATEWAY_TIMEOUT).into_response();
            }
            Delivery::Reset => self.reset.cancel(),
            Delivery::Hang => {}
        }
        std::future::pending().await
    }
}
