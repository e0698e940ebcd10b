//! Spans in any dialect, gathered into traces.

mod content;
mod conversation;
mod jaeger;
mod otlp;
mod protobuf;
mod sdk;
mod span;
mod tree;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use span::{Event, Span};
use tree::Tree;

use super::files::{Document, Input};
use super::record::{Counts, Record, SpanCounts};
use super::steps;
use crate::{Error, Warnings};

/// What one document holds.
#[derive(Default)]
struct Batch {
    format: &'static str,
    spans: Vec<Span>,
    /// Log records, each with the ids of its trace and span.
    logs: Vec<((String, String), Event)>,
    final_output: String,
}

/// The spans of one trace in one file.
struct Piece<'a> {
    id: String,
    input: &'a Input,
    format: &'static str,
    spans: Vec<Span>,
    span_ids: HashSet<String>,
    final_output: String,
}

#[derive(Default)]
pub(super) struct Traces<'a> {
    pieces: Vec<Piece<'a>>,
    positions: HashMap<(&'a Path, String), usize>,
    logs: HashMap<(String, String), Vec<Event>>,
}

impl<'a> Traces<'a> {
    /// False if the bytes are not OTLP's.
    pub fn add_protobuf(&mut self, bytes: &[u8], input: &'a Input) -> bool {
        protobuf::read(bytes).map(|batch| self.add(batch, input)).is_some()
    }

    /// False if the document is no trace.
    pub fn add_json(&mut self, document: &Document, input: &'a Input) -> Result<bool, Error> {
        let value = &document.value;
        let batch =
            otlp::read(value).or_else(|| jaeger::read(value)).or_else(|| sdk::read(document));
        let Some(batch) = batch else { return Ok(false) };
        if let Some(span) = batch.spans.iter().find(|span| span.id.is_empty()) {
            let message = format!("the span `{:.80}` has no id that can be read", span.name);
            let remedy = "write ids in hexadecimal or base64";
            return Err(document.place.error(message, remedy));
        }
        self.add(batch, input);
        Ok(true)
    }

    fn add(&mut self, batch: Batch, input: &'a Input) {
        let mut last = None;
        for span in batch.spans {
            let key = (input.path.as_path(), span.trace.clone());
            let position = *self.positions.entry(key).or_insert_with(|| {
                self.pieces.push(Piece {
                    id: span.trace.clone(),
                    input,
                    format: batch.format,
                    spans: Vec::new(),
                    span_ids: HashSet::new(),
                    final_output: String::new(),
                });
                self.pieces.len() - 1
            });
            // An exporter that retries writes a span twice.
            let piece = &mut self.pieces[position];
            if piece.span_ids.insert(span.id.clone()) {
                piece.spans.push(span);
            }
            last = Some(position);
        }
        if let Some(last) = last.filter(|_| !batch.final_output.is_empty()) {
            self.pieces[last].final_output = batch.final_output;
        }
        for (span, event) in batch.logs {
            self.logs.entry(span).or_default().push(event);
        }
    }

    /// Each trace with its first file, and whether it is that file's only one.
    pub fn finish(mut self, warnings: &mut Warnings) -> Vec<(Record, &'a Input, bool)> {
        let traces = join(self.pieces);
        let mut in_file: HashMap<&Path, usize> = HashMap::new();
        traces.iter().for_each(|trace| *in_file.entry(&trace.input.path).or_default() += 1);
        let convert = |mut trace: Piece<'a>| {
            for span in &mut trace.spans {
                let logs = self.logs.remove(&(span.trace.clone(), span.id.clone()));
                span.events.extend(logs.into_iter().flatten());
            }
            let input = trace.input;
            (record(trace, warnings), input, in_file[input.path.as_path()] == 1)
        };
        traces.into_iter().map(convert).collect()
    }
}

/// A rotated file continues a trace. One that repeats a span of it is another export, and stands alone.
fn join(pieces: Vec<Piece>) -> Vec<Piece> {
    let (mut traces, mut latest) = (Vec::<Piece>::new(), HashMap::<String, usize>::new());
    for piece in pieces {
        match latest.get(&piece.id).map(|position| &mut traces[*position]) {
            Some(trace) if !piece.id.is_empty() && trace.span_ids.is_disjoint(&piece.span_ids) => {
                trace.spans.extend(piece.spans);
                trace.span_ids.extend(piece.span_ids);
            }
            _ => {
                latest.insert(piece.id.clone(), traces.len());
                traces.push(piece);
            }
        }
    }
    traces
}

fn record(trace: Piece, warnings: &mut Warnings) -> Record {
    let tree = Tree::new(trace.spans);
    if tree.cycles > 0 {
        let path = trace.input.path.display();
        let warning = format!(
            "{path}: parent ids form a cycle in the trace {}; it is cut at its earliest span",
            trace.id
        );
        warnings.add("traces with a cycle", warning);
    }
    let steps = conversation::steps(&tree);
    let failed_agent = tree.outermost().find(|span| span.failed && !span.error.is_empty());
    let outcome = match (failed_agent, &*trace.final_output) {
        (Some(span), _) => format!("It ended in an error: {}", span.error),
        (None, "") => String::new(),
        (None, output) => format!("Its final output was: {output}"),
    };
    let spans = SpanCounts {
        all: tree.spans.len(),
        errors: tree.spans.iter().filter(|span| span.failed).count(),
        orphans: tree.orphans,
    };
    Record {
        id: Some(trace.id).filter(|id| !id.is_empty()),
        format: trace.format,
        goal: steps::request(&steps).unwrap_or_default(),
        outcome,
        steps,
        counts: Counts {
            model_calls: tree.count(span::Kind::Model),
            tool_calls: tree.count(span::Kind::Tool),
            spans: Some(spans),
            ..Counts::default()
        },
        ..Record::default()
    }
}
