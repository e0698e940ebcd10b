//! `view`: the report's page over HTTP, with every trial behind it. It has no token, so it is for loopback alone.

use std::sync::Arc;

use aftermath_eval::{Dimension, Rules};
use aftermath_report::page::{Search, content_security_policy};
use aftermath_spec::is_loopback;
use axum::extract::{Path, Query, Request, State};
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::replay::Indexed;
use crate::{Error, Replay};

const PAGE_SIZE: usize = 50;

/// A replay, scored and indexed. Timelines are read from the archive when they are asked for.
pub struct View {
    replay: Replay,
    rules: Rules,
    page: String,
    index: Vec<Indexed>,
}

impl View {
    /// It blocks.
    pub fn new(replay: Replay, by: &[Dimension], rules: Rules) -> Result<Self, Error> {
        let (page, index) = replay.served_page(by, rules)?;
        Ok(Self { replay, rules, page, index })
    }

    pub async fn serve(
        self,
        listener: TcpListener,
        stop: CancellationToken,
    ) -> std::io::Result<()> {
        let router = Router::new()
            .route("/", get(page))
            .route("/trials", get(search))
            .route("/trials/{key}", get(trial))
            .layer(from_fn(guard))
            .with_state(Arc::new(self));
        // It writes nothing, so there is no request worth waiting for.
        stop.run_until_cancelled(axum::serve(listener, router).into_future())
            .await
            .unwrap_or(Ok(()))
    }
}

/// A site can point its own name at 127.0.0.1, but its requests then still carry that name.
async fn guard(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST);
    let authority = host.and_then(|host| Authority::try_from(host.as_bytes()).ok());
    if !authority.is_some_and(|own| is_loopback(own.host())) {
        let refusal = "This report answers only as localhost or a loopback address.";
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let headers = [
        ("x-content-type-options", "nosniff"),
        ("cross-origin-resource-policy", "same-origin"),
        ("cache-control", "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}

async fn page(State(view): State<Arc<View>>) -> impl IntoResponse {
    let policy = content_security_policy(true) + "; frame-ancestors 'none'";
    ([(header::CONTENT_SECURITY_POLICY, policy)], Html(view.page.clone()))
}

async fn search(
    State(view): State<Arc<View>>,
    Query(mut terms): Query<Vec<(String, String)>>,
) -> Response {
    let offset = terms.extract_if(.., |(key, _)| key == "offset").last();
    let Ok(offset) = offset.map_or(Ok(0), |(_, offset)| offset.parse()) else {
        return (StatusCode::BAD_REQUEST, "The offset must be a whole number.").into_response();
    };
    let search = Search::new(terms);
    blocking(move || {
        let listings = view.index.iter().map(|(listing, _)| listing);
        let found: Vec<_> = listings.filter(|listing| search.finds(listing)).collect();
        let shown = Vec::from_iter(found.iter().skip(offset).take(PAGE_SIZE));
        Json(json!({"total": found.len(), "listings": shown})).into_response()
    })
    .await
}

async fn trial(State(view): State<Arc<View>>, Path(key): Path<String>) -> Response {
    blocking(move || {
        let Some(indexed) = view.index.iter().find(|(listing, _)| listing.key == key) else {
            return (StatusCode::NOT_FOUND, "This run has no such trial.").into_response();
        };
        match view.replay.timelines(indexed, view.rules) {
            Ok(timelines) => {
                let json = format!("[{},{timelines}]", json!(indexed.0));
                ([(header::CONTENT_TYPE, "application/json")], json).into_response()
            }
            Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
        }
    })
    .await
}

async fn blocking(answer: impl FnOnce() -> Response + Send + 'static) -> Response {
    let answered = tokio::task::spawn_blocking(answer).await;
    answered.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}
