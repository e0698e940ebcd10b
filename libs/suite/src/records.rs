//! Splits a series of JSON records: one to a line, laid out by `jq`, or in an array.

use std::path::Path;

use serde_json::value::RawValue;

use crate::Error;

/// Whether the file's name says that it is JSON Lines.
pub(crate) fn is_named_so(path: &Path) -> bool {
    has_extension(path, &["jsonl", "ndjson"])
}

pub(crate) fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|end| known.iter().any(|known| end.eq_ignore_ascii_case(known)))
}

/// Each record, with the line on which it starts.
pub(crate) fn split(text: &str) -> impl Iterator<Item = serde_json::Result<(usize, &str)>> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let records = values.flat_map(|value| {
        let items: Option<Vec<&RawValue>> =
            value.as_ref().ok().and_then(|&array| serde_json::from_str(array.get()).ok());
        items.map_or_else(|| vec![value], |items| items.into_iter().map(Ok).collect())
    });
    let (mut counted, mut line) = (0, 1);
    records.map(move |record| {
        let json = record?.get();
        let offset = json.as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..offset].matches('\n').count();
        counted = offset;
        Ok((line, json))
    })
}

pub(crate) fn invalid(file: &str, error: &serde_json::Error) -> Error {
    let message = format!("not valid JSON: {error}");
    let remedy = "put one whole JSON object on each line, and nothing else";
    Error::in_file(file, message, remedy).at(error.line().max(1))
}
