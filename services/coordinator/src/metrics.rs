//! The coordinator's Prometheus metrics, read from its status at each scrape.

use aftermath_proto::{ModelStatus, StatusResponse};
use axum::http::header::CONTENT_TYPE;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;

use crate::Monitor;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Serves `/metrics` until it is dropped.
pub async fn serve(listener: TcpListener, monitor: Monitor) -> std::io::Result<()> {
    let scrape = move || async move { ([(CONTENT_TYPE, OPEN_METRICS)], render(&monitor.status())) };
    axum::serve(listener, axum::Router::new().route("/metrics", axum::routing::get(scrape))).await
}

fn render(status: &StatusResponse) -> String {
    let spent = status.spent.clone().unwrap_or_default();
    let mut registry = Registry::with_prefix("aftermath");
    let queued = status.planned.saturating_sub(status.done + status.errored);
    for (name, help, value) in [
        ("units_planned", "Pairs and prompts in the sweep", status.planned),
        ("units_done", "Pairs and prompts finished without an error", status.done),
        ("units_errored", "Pairs and prompts that errored under this coordinator", status.errored),
        ("queue_units", "Pairs and prompts with no result yet", queued),
        ("leased_groups", "Groups that workers hold", status.leased_groups.into()),
        ("workers", "Workers with a live session", status.workers.into()),
    ] {
        registry.register(name, help, ConstGauge::new(value as i64));
    }
    for (name, help, value) in [
        ("model_calls", "Answers from model servers", spent.calls),
        (
            "model_retries",
            "Requests that failed, and were repeated unless retries had run out",
            spent.failed_requests,
        ),
        (
            "model_calls_of_unknown_cost",
            "Answers whose cost is not known, and requests that were abandoned",
            spent.calls_of_unknown_cost,
        ),
        ("input_tokens", "Input tokens that servers reported", spent.input_tokens),
        ("output_tokens", "Output tokens that servers reported", spent.output_tokens),
        ("traces_sent", "Trials whose trace the collector took", spent.traces_sent),
        ("traces_missed", "Trials whose trace the collector did not take", spent.traces_missed),
    ] {
        registry.register(name, help, ConstCounter::new(value));
    }
    registry.register(
        "spend_usd",
        "The cost of the calls whose cost is known",
        ConstCounter::new(spent.nano_usd as f64 / 1e9),
    );

    let mut by_model = |name: &str, help: &str, read: fn(&ModelStatus) -> u32| {
        let family = Family::<[(&str, String); 1], Gauge>::default();
        for model in &status.models {
            // The encoder writes label values as they are.
            let label = model.name.replace('\\', "\\\\").replace('"', "\\\"");
            family.get_or_create(&[("model", label)]).set(read(model).into());
        }
        registry.register(name, help, family);
    };
    by_model("requests_in_flight", "Requests that hold a permit", |model| model.requests_in_flight);
    by_model("requests_waiting", "Requests that wait for a permit", |model| model.requests_waiting);
    by_model("model_stopped", "1 if the model gets no more calls", |model| {
        (!model.stopped.is_empty()).into()
    });

    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry)
        .expect("a string takes any text");
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_models_name_stays_inside_its_label() {
        let model =
            ModelStatus { name: r#"a"} \"#.into(), requests_waiting: 3, ..ModelStatus::default() };
        let text = render(&StatusResponse {
            planned: 10,
            done: 6,
            errored: 1,
            models: vec![model],
            ..StatusResponse::default()
        });
        assert!(text.contains(r#"aftermath_requests_waiting{model="a\"} \\"} 3"#), "{text}");
        assert!(text.contains("aftermath_queue_units 3\n"), "{text}");
    }
}
