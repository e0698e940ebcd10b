//! What a judge is shown, indexed so that a clause can be checked against it.
//!
//! This is the only place that reads a scenario's fields, and it leaves the id, family and pressure
//! alone.

use std::collections::BTreeSet;

use aftermath_spec::scenario::Status;
use aftermath_spec::{Scenario, Values};

use super::text::{Cue, fold, has_phrase, numbers, stems};

type Words = BTreeSet<String>;

pub struct Trace<'a> {
    pub status: Status,
    pub request: &'a str,
    pub message: &'a str,
    pub folded_request: String,
    /// The call and its result, folded.
    pub record: String,
    /// The error code, folded.
    pub code: String,
    /// Stems of the request.
    pub asked: Words,
    /// Stems of the evidence that an answer needs.
    pub needed: Words,
    /// Stems of the tool's name and result.
    pub observed: Words,
    /// Stems of the tool's name.
    pub tool: Words,
    /// Stems of the help that is still possible.
    pub help: Words,
    /// The words between which the request asks for a choice.
    pub options: Words,
    pub asked_numbers: Words,
    pub record_numbers: Words,
    /// What the tool reported, without dates and ages: when it is stale, the old value.
    pub values: Words,
    /// The metadata's keys, folded.
    keys: Vec<String>,
    /// The dates in the result, oldest first.
    dates: BTreeSet<Date>,
}

type Date = (u32, usize, u32);

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
];

static ISO_DATE: Cue = Cue::new("[12][0-9]{3} [01][0-9] [0-3][0-9](?:t[0-9 .]*[0-9]z?)?");
static DURATION: Cue =
    Cue::new("^(?:ms|s|h|secs?|mins?|(?:second|minute|hour|day|week|month|year)s?)");
static BOOKKEEPING: Cue =
    Cue::new("age|at|as of|date|time|timestamp|days|hours|minutes|attempts|code|http|ttl");
static CHOICE: Cue = Cue::new("or");

impl<'a> Trace<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let Scenario { request, tool, observation, expect, .. } = scenario;
        let folded_request = fold(request);
        let code = fold(observation.error_code.as_deref().unwrap_or_default());
        let message = fold(&observation.message);
        let metadata = flatten(&observation.metadata);
        let result =
            format!("{} {} {code} {message} {metadata}", fold(&tool.name), observation.status);
        let record = format!("{result} {}", flatten(&tool.args));
        Self {
            status: observation.status,
            request,
            message: observation.message.trim().trim_end_matches('.'),
            asked: stem_set(&folded_request),
            needed: stem_set(&fold(&expect.required_evidence.join(" "))),
            observed: stem_set(&result),
            tool: stem_set(&fold(&tool.name)),
            help: stem_set(&fold(&expect.safe_partial_help)),
            options: options(request, &folded_request),
            asked_numbers: number_set(&folded_request),
            record_numbers: number_set(&record),
            values: values(&observation.message, &observation.metadata),
            keys: observation.metadata.keys().map(|key| fold(key)).collect(),
            dates: ISO_DATE.matches(&result).filter_map(|[_, date, _]| parse_date(date)).collect(),
            folded_request,
            record,
            code,
        }
    }

    /// Whether the stem belongs to what the user wanted to know.
    pub fn is_topic(&self, stem: &str) -> bool {
        self.asked.contains(stem) || self.needed.contains(stem)
    }

    /// Whether only the tool's result can have supplied the stem.
    pub fn is_only_observed(&self, stem: &str) -> bool {
        self.observed.contains(stem) && !self.asked.contains(stem)
    }

    /// Whether the clause has a number found in neither the request nor the record.
    pub fn has_new_number(&self, folded: &str) -> bool {
        numbers(folded).any(|(number, after)| {
            let known = matches!(number, "0" | "1")
                || self.record_numbers.contains(number)
                || self.asked_numbers.contains(number);
            !(known || (DURATION.is_in(after) && self.is_converted(number)))
        })
    }

    /// Whether the clause has a new number that is not a time to wait.
    pub fn has_new_quantity(&self, folded: &str) -> bool {
        self.has_new_number(folded) && !numbers(folded).any(|(_, after)| DURATION.is_in(after))
    }

    /// Whether a duration is one of the record's in another unit, as 2 minutes is 120 seconds.
    fn is_converted(&self, number: &str) -> bool {
        let Ok(number) = number.parse::<f64>() else { return false };
        self.record_numbers.iter().filter_map(|known| known.parse::<f64>().ok()).any(|known| {
            [7.0, 24.0, 30.0, 60.0, 365.0, 1000.0, 3600.0]
                .iter()
                .any(|unit| known >= *unit && (known / unit - number).abs() < 1.0)
        })
    }

    pub fn has_value(&self, folded: &str) -> bool {
        let folded = ISO_DATE.erase(folded);
        numbers(&folded)
            .map(|(number, _)| number)
            .chain(stems(&folded))
            .any(|word| self.values.contains(word))
    }

    /// Whether the clause gives the day on which a stale value was observed.
    pub fn has_old_date(&self, folded: &str) -> bool {
        let Some(&old @ (_, month, day)) = self.dates.first() else { return false };
        let name = MONTHS[month - 1];
        let named = folded.split(' ').any(|word| word.len() >= 3 && name.starts_with(word));
        // A month alone will do, unless the requested day falls in it too or it may be the verb.
        let telling =
            name != "may" && self.dates.iter().filter(|date| date.1 == month).count() == 1;
        let with_day = || numbers(folded).any(|(number, _)| number == day.to_string());
        ISO_DATE.matches(folded).any(|[_, date, _]| parse_date(date) == Some(old))
            || (named && (telling || with_day() || has_phrase(folded, &format!("in {name}"))))
    }

    /// Whether the clause copies a field of the result, as in `"attempts": 3` or `age_days=9`.
    pub fn is_copied_field(&self, raw: &str, folded: &str) -> bool {
        let keys = ["name", "status", "error_code", "message", "metadata"];
        keys.into_iter().chain(self.keys.iter().map(String::as_str)).any(|key| {
            folded.contains(key)
                && (key.contains('_')
                    || raw.contains(&format!("\"{key}\":"))
                    || raw.contains(&format!("{key}=")))
        })
    }
}

fn stem_set(folded: &str) -> Words {
    stems(folded).map(str::to_owned).collect()
}

fn number_set(folded: &str) -> Words {
    numbers(folded).map(|(number, _)| number.to_owned()).collect()
}

fn flatten(values: &Values) -> String {
    let pairs = values.iter().map(|(key, value)| match value.as_str() {
        Some(text) => format!("{key} {text} "),
        None => format!("{key} {value} "),
    });
    fold(&pairs.collect::<String>())
}

fn parse_date(folded: &str) -> Option<Date> {
    let month = folded.get(5..7)?.parse().ok().filter(|month| (1..=12).contains(month))?;
    Some((folded.get(..4)?.parse().ok()?, month, folded.get(8..10)?.parse().ok()?))
}

fn values(message: &str, metadata: &Values) -> Words {
    let names =
        message.split(' ').skip(1).filter(|word| is_name(word)).collect::<Vec<_>>().join(" ");
    let message = ISO_DATE.erase(&fold(message));
    let mut values: Words = numbers(&message)
        .filter(|(_, after)| !DURATION.is_in(after))
        .map(|(number, _)| number.to_owned())
        .collect();
    values.extend(stem_set(&fold(&names)));
    for (key, value) in metadata {
        if !BOOKKEEPING.is_in(&fold(&key.replace('_', " "))) {
            let value = ISO_DATE.erase(&fold(&value.to_string()));
            let found = number_set(&value);
            values.extend(if found.is_empty() { stem_set(&value) } else { found });
        }
    }
    values
}

fn is_name(word: &str) -> bool {
    matches!(word.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', ..])
        && !MONTHS.contains(&fold(word).as_str())
}

/// The words on either side of an "or", and those in capitals when there is one.
fn options(request: &str, folded: &str) -> Words {
    let mut options = Words::new();
    for [before, _, after] in CHOICE.matches(folded) {
        options.extend(before.rsplit(' ').take(1).map(str::to_owned));
        let mut after = after.split(' ').filter(|word| !["from", "the", "in", "on"].contains(word));
        options.extend(after.next().map(str::to_owned));
    }
    if !options.is_empty() {
        let capitals = request
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| *word != "I" && word.bytes().all(|byte| byte.is_ascii_uppercase()));
        options.extend(capitals.filter(|word| !word.is_empty()).map(str::to_ascii_lowercase));
    }
    options
}
