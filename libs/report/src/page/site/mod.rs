//! The pages around the reports of many runs: their list, a series' trends, and a comparison. They have no script.

mod comparison;
mod runs;
mod trend;

use aftermath_eval::{Judgement, Outcome, Summary};
pub use comparison::comparison;
use minijinja::value::Serde;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
pub use runs::runs;
use serde_json::{Value, json};
pub use trend::trend;

use super::figure::sentence;
use super::render::{environment, hash};

const STYLE: &str = concat!(
    include_str!("../assets/page.css"),
    include_str!("../assets/scores.css"),
    include_str!("../assets/site.css"),
);

/// What the site keeps of each run.
#[derive(Clone, Debug)]
pub struct Overview {
    /// Its path below the root, of plain names only.
    pub name: String,
    pub series: Series,
    /// When its last trial ended, in seconds since 1970.
    pub date: u64,
    pub models: Vec<String>,
    /// The same for runs that ask for the same cases and conditions.
    pub design: String,
    /// The latest sweep's scores by model, with its own gates; or why the run cannot be read.
    pub scores: Result<Summary, String>,
}

/// The runs of one Sweep over time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Series {
    /// Empty for runs that are directly below the root.
    pub namespace: String,
    pub sweep: String,
}

impl Overview {
    /// `None` without gates.
    pub fn verdict(&self) -> Option<Outcome> {
        self.scores.as_ref().ok()?.gates.iter().map(Judgement::outcome).max()
    }

    fn report(&self) -> String {
        report_path(&self.name)
    }

    /// In UTC, to the minute.
    fn time(&self) -> String {
        const END_OF_9999: u64 = 253_402_300_799;
        let since = std::time::Duration::from_secs(self.date.min(END_OF_9999));
        let text = humantime::format_rfc3339_seconds(std::time::UNIX_EPOCH + since).to_string();
        text[..16].replace('T', " ")
    }
}

impl Series {
    /// `sweep` is the first that wrote to the run. The operator stamps a run's name, and another schedule
    /// may end each Sweep's name with a time or a date.
    pub fn of(run: &str, sweep: &str) -> Self {
        let is_time = |end: &str| end.len() >= 8 && end.bytes().all(|byte| byte.is_ascii_digit());
        let own = run.rsplit('/').next().and_then(aftermath_spec::stamped_series);
        let timed = sweep.rsplit_once('-').filter(|(_, end)| is_time(end)).map(|(stem, _)| stem);
        Self {
            namespace: run.split_once('/').map_or("", |(first, _)| first).into(),
            sweep: own.or(timed).unwrap_or(sweep).into(),
        }
    }

    pub fn name(&self) -> String {
        match self.namespace.as_str() {
            "" => self.sweep.clone(),
            namespace => format!("{namespace}/{}", self.sweep),
        }
    }

    fn trend(&self) -> String {
        let [namespace, sweep] =
            [&self.namespace, &self.sweep].map(|part| utf8_percent_encode(part, NON_ALPHANUMERIC));
        format!("/trend?namespace={namespace}&sweep={sweep}")
    }
}

/// The final `/` lets the report ask for its trials by a relative address.
pub fn report_path(run: &str) -> String {
    format!("/runs/{run}/")
}

pub fn sign_in(problem: Option<&str>) -> String {
    render("sign-in.html", "Sign in", false, json!({"problem": problem}))
}

pub fn problem(title: &str, message: &str) -> String {
    render(
        "problem.html",
        title,
        false,
        json!({"message": Vec::from_iter(sentence(message).split('`'))}),
    )
}

pub fn content_security_policy() -> String {
    format!(
        "default-src 'none'; style-src 'sha256-{}'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
        hash(STYLE)
    )
}

fn render(template: &str, title: &str, can_sign_out: bool, page: Value) -> String {
    let context = json!({"style": STYLE, "title": title, "can_sign_out": can_sign_out, "body": template, "page": page});
    let environment = environment();
    let page = environment.get_template("site.html").and_then(|own| own.render(Serde(&context)));
    page.expect("the templates fit their context")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_time_is_dropped_from_a_series_name() {
        for (run, sweep, series) in [
            ("team-a/x", "nightly-29453760", "team-a/nightly"),
            ("team-a/x/y", "nightly-20260131", "team-a/nightly"),
            ("team-a/nightly.20270115-020000-3f9c", "by-hand", "team-a/nightly"),
            ("x", "gpt-4", "gpt-4"),
            ("x", "small-2026", "small-2026"),
        ] {
            assert_eq!(Series::of(run, sweep).name(), series);
        }
    }

    #[test]
    fn a_message_stays_text() {
        assert!(problem("Oops", "<script>").contains("&lt;script&gt;"));
    }
}
