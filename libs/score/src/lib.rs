//! Verdicts, labels and statistics. Pure: no clock, network, async runtime or unseeded randomness.

mod agreement;
mod bootstrap;
mod dimension;
mod effects;
mod guard;
mod interval;
mod metric;
pub mod recovery;
mod reporting;
mod rules;
mod scored;
mod summary;
mod tally;
mod undobench;
pub mod words;

pub use agreement::{Agreement, Confusion};
pub use dimension::{Dimension, Level};
pub use effects::{Difference, PolicyEffect};
pub use guard::{Guarded, guard};
pub use interval::{Count, Rate};
pub use metric::Metric;
pub use rules::Rules;
pub use scored::{Error, Role, Scored, Verdict, Who, score};
pub use summary::{LabelSource, ModelUsage, Row, Summary};
pub use tally::Tally;
