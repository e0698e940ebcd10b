//! Checks of single values, shared by every kind of file.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::Problem;

pub(crate) type Checked<T = ()> = Result<T, Problem>;

pub(crate) fn refuse<T>(
    path: impl Into<String>,
    message: impl Into<String>,
    remedy: impl Into<String>,
) -> Checked<T> {
    Err(Problem::new(path, message, remedy))
}

/// Refuses a name that could not stand in a request, a `$variable` or a path.
pub(crate) fn check_name(path: &str, name: &str, also: &[char]) -> Checked {
    let allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || also.contains(&c);
    if (1..=64).contains(&name.len()) && name.chars().all(allowed) {
        return Ok(());
    }
    let extra: String = also.iter().map(|c| format!(" `{c}`")).collect();
    let remedy = format!("use 1 to 64 letters, digits or `_`{extra}");
    refuse(path, format!("`{name}` is not a valid name"), remedy)
}

pub(crate) fn check_filled(path: &str, text: &str) -> Checked {
    if text.trim().is_empty() {
        return refuse(path, format!("`{path}` is empty"), "give it some text");
    }
    Ok(())
}

/// Refuses a case id that a glob could not select or a terminal could not show.
pub(crate) fn check_case_id(id: &str) -> Checked {
    if (1..=200).contains(&id.len()) && !id.chars().any(char::is_control) {
        return Ok(());
    }
    refuse("id", "the id must be one line of 1 to 200 bytes", "write it like `payments/refund`")
}

pub(crate) fn check_line(path: &str, text: &str) -> Checked {
    if text.trim().is_empty() || text.len() > 200 || text.chars().any(char::is_control) {
        let message = format!("`{}` must be one line of 1 to 200 bytes", field(path));
        return refuse(path, message, "give a short name");
    }
    Ok(())
}

pub(crate) fn check_duration(path: &str, text: Option<&str>) -> Checked {
    let fits = |wait: Duration| (1..=86_400_000).contains(&wait.as_millis());
    let Some(text) = text.filter(|text| !humantime::parse_duration(text).is_ok_and(fits)) else {
        return Ok(());
    };
    let message = format!("`{text}` is not a duration of up to a day");
    refuse(path, message, "write it with a unit, like `90s` or `5m`")
}

/// A duration that [`check_duration`] has passed, or else this many seconds.
pub(crate) fn duration_or(text: Option<&str>, seconds: u64) -> Duration {
    let given = text.and_then(|text| humantime::parse_duration(text).ok());
    given.unwrap_or(Duration::from_secs(seconds))
}

pub(crate) fn check_url(path: &str, text: &str) -> Checked {
    match url::Url::parse(text) {
        Ok(url) if holds_credential(&url) => {
            let remedy = "remove it: keys are named in a Sweep, never written";
            refuse(path, "the address holds a credential", remedy)
        }
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(()),
        _ => {
            let message = format!("`{}` is not an HTTP address", field(path));
            refuse(path, message, "start it with `http://` or `https://`")
        }
    }
}

fn holds_credential(url: &url::Url) -> bool {
    let is_secret = |name: &str| {
        ["key", "token", "secret"].iter().any(|end| name.to_lowercase().ends_with(end))
    };
    !url.username().is_empty()
        || url.password().is_some()
        || url.query_pairs().any(|(name, _)| is_secret(&name))
}

pub(crate) fn check_list<T: Ord + std::fmt::Display>(path: &str, list: &[T]) -> Checked {
    if list.is_empty() {
        let remedy = "list some, or leave it out to mean all";
        return refuse(path, format!("`{}` is empty", field(path)), remedy);
    }
    let mut seen = BTreeSet::new();
    let Some(index) = list.iter().position(|item| !seen.insert(item)) else { return Ok(()) };
    refuse(format!("{path}/{index}"), format!("`{}` is listed twice", list[index]), "remove one")
}

pub(crate) fn check_range(path: &str, value: Option<u32>, range: RangeInclusive<u32>) -> Checked {
    let Some(value) = value.filter(|value| !range.contains(value)) else { return Ok(()) };
    let remedy = format!("give a number from {} to {}", range.start(), range.end());
    refuse(path, format!("`{}` cannot be {value}", field(path)), remedy)
}

pub(crate) fn check_money(path: &str, usd: f64) -> Checked {
    if (0.0..=1e9).contains(&usd) {
        return Ok(());
    }
    let message = format!("`{}` cannot be {usd}", field(path));
    refuse(path, message, "give US dollars, from 0 to 1000000000")
}

pub(crate) fn field(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
