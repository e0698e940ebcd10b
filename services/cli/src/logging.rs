//! Logs on standard error, as plain lines or JSON, kept clear of the progress bar.

use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use aftermath_report::text::printable;
use aftermath_telemetry::ServiceSpans;
use indicatif::MultiProgress;
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{EnvFilter, Layer};

pub static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
static IS_JSON: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// `AFTERMATH_LOG` takes `tracing` filters, such as `aftermath=debug`.
pub fn install(format: Format) -> ServiceSpans {
    IS_JSON.store(format == Format::Json, Ordering::Relaxed);
    let filter = EnvFilter::try_from_env("AFTERMATH_LOG")
        .unwrap_or_else(|_| EnvFilter::new("aftermath=info"));
    let lines = match format {
        Format::Text => PlainLines.boxed(),
        Format::Json => tracing_subscriber::fmt::layer()
            .json()
            .flatten_event(true)
            .with_span_list(false)
            .with_writer(std::io::stderr)
            .boxed(),
    };
    let (spans, exporter) = ServiceSpans::layer();
    tracing_subscriber::registry().with(lines.with_filter(filter)).with(exporter).init();

    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // sled panics on a damaged journal. That is caught, and reported as a warning.
        if !panic.location().is_some_and(|place| place.file().contains("/sled-")) {
            print_panic(panic);
        }
    }));
    spans
}

pub fn is_json() -> bool {
    IS_JSON.load(Ordering::Relaxed)
}

struct PlainLines;

impl<S: Subscriber> Layer<S> for PlainLines {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut text = String::from(match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        });
        let mut fields = Fields::default();
        event.record(&mut fields);
        text += &format!("{}{}\n", fields.message, fields.rest);
        // There is nowhere left to report a closed standard error.
        BARS.suspend(|| drop(std::io::stderr().write_all(text.as_bytes())));
    }
}

#[derive(Default)]
struct Fields {
    message: String,
    rest: String,
}

impl tracing::field::Visit for Fields {
    fn record_str(&mut self, field: &Field, value: &str) {
        let value = printable(value);
        match field.name() {
            "message" => self.message = value,
            "hint" => self.rest += &format!("\n hint: {value}"),
            name => self.rest += &format!(" {name}={value}"),
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn std::fmt::Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}
