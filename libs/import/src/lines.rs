//! Reads JSON Lines a record at a time, and small JSON documents whole. An error names the file, line and field.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use aftermath_spec::text;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};

use crate::{Error, Place};

/// The most that a line, or a whole document, may hold.
const MAX_BYTES: usize = 16 << 20;

/// Shows `visit` each record of a file, which must hold one at least. `shape` is the remedy for one that is no `T`.
pub(crate) fn each_record<T: DeserializeOwned>(
    file: &Path,
    shape: &str,
    mut visit: impl FnMut(T, &Place) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut reader = open(file)?;
    let (mut line, mut is_empty) = (Vec::new(), true);
    for number in 1.. {
        line.clear();
        let read = reader.by_ref().take(MAX_BYTES as u64 + 1).read_until(b'\n', &mut line);
        if read.map_err(|error| unreadable(file, &error))? == 0 {
            break;
        }
        let place = Place::line(file, number);
        if line.len() > MAX_BYTES {
            let message = format!("the line is longer than {} MiB", MAX_BYTES >> 20);
            return Err(place.error(message, "put each record on a line of its own"));
        }
        // A line that is not UTF-8 is left for the parser to place the mistake.
        let text = text::try_decode(&line);
        let json = text.as_ref().map_or(&line[..], String::as_bytes).trim_ascii_end();
        if json.is_empty() {
            continue;
        }
        let record = parse(json).map_err(|flaw| {
            let remedy = if flaw.is_syntax {
                "put one whole JSON object on each line, in UTF-8; `jq -c` does, or `jq -c '.[]'` for an array"
            } else {
                shape
            };
            place.error(flaw.message, remedy)
        })?;
        is_empty = false;
        visit(record, &place)?;
    }
    if is_empty {
        return Err(Place::file(file).error("the file holds no records", shape));
    }
    Ok(())
}

/// A record whose shape is not known yet.
pub(crate) type Fields = serde_json::Map<String, serde_json::Value>;

/// Reads a record as a `T`. `parent` is the field that holds it, or empty if it is the whole line.
pub(crate) fn typed<T: DeserializeOwned>(
    fields: &Fields,
    parent: &str,
    shape: &str,
    place: &Place,
) -> Result<T, Error> {
    serde_path_to_error::deserialize(fields).map_err(|error| {
        let path = format!("{parent}.{}", error.path());
        place.error(Flaw::new(path.trim_start_matches('.'), error.inner()).message, shape)
    })
}

/// For `deserialize_with`: a string that is not blank.
pub(crate) fn filled<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text.trim().is_empty() { Err(D::Error::custom("it is empty")) } else { Ok(text) }
}

/// A file that is one JSON object.
pub(crate) struct Document<'a> {
    file: &'a Path,
    shape: &'a str,
    json: Vec<u8>,
}

impl<'a> Document<'a> {
    pub fn read(file: &'a Path, shape: &'a str) -> Result<Self, Error> {
        let mut json = Vec::new();
        let read = open(file)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut json);
        if read.map_err(|error| unreadable(file, &error))? > MAX_BYTES {
            let message = format!("the file is larger than {} MiB", MAX_BYTES >> 20);
            return Err(Place::file(file).error(message, shape));
        }
        Ok(Self { file, shape, json })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        parse(&self.json)
            .map_err(|flaw| Place::line(self.file, flaw.line).error(flaw.message, self.shape))
    }
}

fn open(file: &Path) -> Result<impl BufRead, Error> {
    let bytes = File::open(file).map_err(|error| unreadable(file, &error))?;
    Ok(BufReader::new(text::decoder(bytes)))
}

pub(crate) fn unreadable(file: &Path, error: &io::Error) -> Error {
    Place::file(file).error(format!("cannot read it: {error}"), "give the path of a readable file")
}

struct Flaw {
    line: usize,
    message: String,
    is_syntax: bool,
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, Flaw> {
    // Serde would take an array's items for the fields, in order.
    if json.trim_ascii_start().starts_with(b"[") {
        let message = "an array stands where an object should".into();
        return Err(Flaw { line: 1, message, is_syntax: true });
    }
    let mut parser = serde_json::Deserializer::from_slice(json);
    let value = serde_path_to_error::deserialize(&mut parser)
        .map_err(|error| Flaw::new(&error.path().to_string(), error.inner()))?;
    parser.end().map_err(|error| Flaw::new("", &error))?;
    Ok(value)
}

impl Flaw {
    fn new(path: &str, error: &serde_json::Error) -> Self {
        // The parser's own line number is always 1 in JSON Lines.
        let text = error.to_string();
        let reason = text.rsplit_once(" at line ").map_or(text.as_str(), |(reason, _)| reason);
        // It quotes a misplaced string whole.
        let reason: String = reason.chars().take(300).collect();
        let field = match path.trim_end_matches(['.', '?']) {
            "" => String::new(),
            path => format!("in `{path}`: "),
        };
        let message = if error.is_data() {
            format!("{field}{reason}")
        } else {
            format!("{field}not valid JSON at column {}: {reason}", error.column())
        };
        Self { line: error.line().max(1), message, is_syntax: !error.is_data() }
    }
}
