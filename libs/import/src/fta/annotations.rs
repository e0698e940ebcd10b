//! Label records, and the choice of one for each response.

use std::collections::{BTreeMap, BTreeSet};

use aftermath_proto::Labels;
use aftermath_spec::suggest;
use serde::Deserialize;
use serde_json::Value;

use super::{CONSENSUS, JUDGE, SHAPE};
use crate::lines::{self, Fields, filled};
use crate::reporting::Responses;
use crate::reporting::labels::{self, Names, Spans};
use crate::{Error, Place, Warnings};

#[derive(Deserialize)]
struct Record {
    response_id: String,
    #[serde(deserialize_with = "filled")]
    annotator_id: String,
    evidence_spans: Option<Spans>,
}

struct Annotation {
    labels: Labels,
    is_consensus: bool,
    place: Place,
}

/// By response, then by annotator.
#[derive(Default)]
pub struct Annotations(BTreeMap<String, BTreeMap<String, Annotation>>);

impl Annotations {
    pub fn add(&mut self, fields: &Fields, place: &Place) -> Result<(), Error> {
        self.insert(lines::typed(fields, "", SHAPE, place)?, fields, "", place)
    }

    /// Adds the label records in a released row.
    pub fn add_embedded(&mut self, row: &Fields, id: &str, place: &Place) -> Result<(), Error> {
        for name in [JUDGE, CONSENSUS] {
            let fields = match row.get(name) {
                None | Some(Value::Null) => continue,
                Some(Value::Object(fields)) => fields,
                Some(_) => {
                    let message = format!("in `{name}`: expected a label record or null");
                    return Err(place.error(message, SHAPE));
                }
            };
            let record: Record = lines::typed(fields, name, SHAPE, place)?;
            if record.response_id != id {
                let message = format!(
                    "in `{name}.response_id`: `{}` is not this row's id",
                    record.response_id
                );
                return Err(place.error(message, SHAPE));
            }
            self.insert(record, fields, &format!("{name}."), place)?;
        }
        Ok(())
    }

    fn insert(
        &mut self,
        record: Record,
        fields: &Fields,
        prefix: &str,
        place: &Place,
    ) -> Result<(), Error> {
        let Record { response_id, annotator_id, evidence_spans } = record;
        let labels =
            labels::read(fields, &evidence_spans.unwrap_or_default(), Names::Fta, prefix, place)?;
        let given = self.0.entry(response_id.clone()).or_default();
        let first = given.entry(annotator_id.clone()).or_insert_with(|| Annotation {
            labels: labels.clone(),
            is_consensus: false,
            place: place.clone(),
        });
        first.is_consensus |= prefix.starts_with(CONSENSUS);
        if first.labels == labels {
            return Ok(());
        }
        let message = format!(
            "in `{prefix}annotator_id`: `{annotator_id}` labelled `{response_id}` differently at {}",
            first.place
        );
        Err(place.error(message, "remove one of the two label records"))
    }

    /// Gives each response the labels of `wanted`, or else of the consensus or its only annotator.
    pub fn attach(
        self,
        responses: &mut Responses,
        wanted: Option<&str>,
        warnings: &mut Warnings,
    ) -> Result<(), Error> {
        wanted.map_or(Ok(()), |wanted| self.check_known(wanted))?;
        for (id, given) in &self.0 {
            let Some(Annotation { place, .. }) = given.values().next() else { continue };
            let response = responses.get_mut(id).ok_or_else(|| {
                let message = format!("in `response_id`: no file holds the response `{id}`");
                place.error(message, "add the file of results that does, or remove the label")
            })?;
            let has_consensus = given.values().any(|annotation| annotation.is_consensus);
            let is_chosen = |(name, annotation): &(&String, &Annotation)| {
                wanted.map_or(annotation.is_consensus == has_consensus, |wanted| *name == wanted)
            };
            let (names, chosen): (Vec<&str>, Vec<&Annotation>) =
                given.iter().filter(is_chosen).map(|(name, own)| (&**name, own)).unzip();
            match chosen[..] {
                [only] => response.labels = Some(only.labels.clone()),
                [] => warnings.add(
                    "replies that only other annotators labelled",
                    format!("{place}: only other annotators labelled `{id}`, so it has no labels"),
                ),
                [.., last] => {
                    let names = names.join("`, `");
                    let message = format!("`{id}` has labels from several annotators: `{names}`");
                    return Err(last.place.error(message, "pick one with `--annotator ID`"));
                }
            }
        }
        Ok(())
    }

    fn check_known(&self, wanted: &str) -> Result<(), Error> {
        let known: BTreeSet<&str> =
            self.0.values().flat_map(BTreeMap::keys).map(String::as_str).collect();
        if known.contains(wanted) {
            return Ok(());
        }
        let remedy =
            if known.is_empty() { "add a file of labels".into() } else { suggest(wanted, known) };
        Err(Place::file("--annotator".as_ref()).error(format!("no label is by `{wanted}`"), remedy))
    }
}
