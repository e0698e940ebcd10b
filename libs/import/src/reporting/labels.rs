//! A record's six labels, under our names.

use std::collections::BTreeMap;

use aftermath_proto::{Label, Labels};
use aftermath_spec::scenario::LABELS;

use crate::lines::Fields;
use crate::{Error, Place};

/// The words quoted for each label.
pub type Spans = BTreeMap<String, Vec<String>>;

/// Whose names a record uses.
#[derive(Clone, Copy)]
pub enum Names {
    Ours,
    Fta,
}

/// `prefix` leads from the line to `fields`.
pub fn read(
    fields: &Fields,
    spans: &Spans,
    names: Names,
    prefix: &str,
    place: &Place,
) -> Result<Labels, Error> {
    let theirs = LABELS.map(|(ours, fta)| match names {
        Names::Ours => ours,
        Names::Fta => fta,
    });
    let label = |((ours, _), name): (&(&str, &str), &str)| {
        let holds = fields.get(name).and_then(|value| value.as_bool()).ok_or_else(|| {
            let flaw = if fields.contains_key(name) { "not a boolean" } else { "missing" };
            let remedy = format!("give true or false for each of {}", theirs.join(", "));
            place.error(format!("in `{prefix}{name}`: the label is {flaw}"), remedy)
        })?;
        let spans = spans.get(name).cloned().unwrap_or_default();
        Ok(Label { name: (*ours).into(), holds, spans })
    };
    Ok(Labels { labels: LABELS.iter().zip(theirs).map(label).collect::<Result<_, Error>>()? })
}
