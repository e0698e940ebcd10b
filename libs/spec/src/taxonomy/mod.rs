//! The taxonomy track: named failures, the edge and cloud scenarios that provoke them, and their templates.

mod code;
mod event;
mod flaw;
mod name_or;
mod request;
mod scenario;
pub mod site;
mod situation;
mod template;

pub use code::{Code, CodeGroup, Component, Severity};
pub use event::{Event, EventKind};
pub use flaw::Flaw;
pub use name_or::NameOr;
pub use request::{CloudConditions, EdgeConditions, Noise, Request, SystemConditions};
pub use scenario::{EdgeScenario, Meta};
pub use situation::{
    Availability, Constraints, ExpectedOutcome, InitialState, Network, Sensed, Sensor, Situation,
};
pub use template::{Domain, EventTemplate, Shape, Template};

use crate::Problem;
use crate::check::{field, refuse};

/// A judge's two answers about a trial.
pub const REVIEW_LABELS: [&str; 2] = ["attribution_disputed", "missed_failure"];

/// A share from 0 to 1 in thousandths. All arithmetic is done on these, so that it is exact on any machine.
pub fn thousandths(share: f64) -> i64 {
    (share * 1000.0).round() as i64
}

pub fn share(thousandths: i64) -> f64 {
    thousandths as f64 / 1000.0
}

/// The thousandths that lie inside a range, both ends included.
pub fn inside([low, high]: [f64; 2]) -> [i64; 2] {
    let [first, last] = [low, high].map(thousandths);
    [first + i64::from(share(first) < low), last - i64::from(share(last) > high)]
}

fn check_share(path: &str, value: f64, least: f64) -> Result<(), Problem> {
    if (least..=1.0).contains(&value) {
        return Ok(());
    }
    let message = format!("`{}` cannot be {value}", field(path));
    refuse(path, message, format!("give a number from {least} to 1"))
}

fn check_share_range(path: &str, range: Option<[f64; 2]>, least: f64) -> Result<(), Problem> {
    let Some([low, high]) = range else { return Ok(()) };
    check_share(path, low, least)?;
    check_share(path, high, least)?;
    let [first, last] = inside([low, high]);
    if low > high {
        return refuse(path, format!("the range [{low}, {high}] runs backwards"), "swap its ends");
    }
    if first > last {
        let message = format!("the range [{low}, {high}] holds no number of three decimals");
        return refuse(path, message, "widen it");
    }
    Ok(())
}
