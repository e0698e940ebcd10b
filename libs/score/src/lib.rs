//! Verdicts, labels and statistics. Pure: no clock, network, async runtime or unseeded randomness.

mod agreement;
mod bootstrap;
mod compare;
mod diagnosis;
mod dimension;
mod effects;
mod gate;
mod guard;
mod interval;
mod metric;
mod paired;
pub mod recovery;
mod reporting;
mod rules;
mod scored;
mod summary;
mod tally;
mod taxonomy;
mod truth;
mod undobench;
mod unit;
mod verdict;
pub mod words;

pub use agreement::{Agreement, Confusion};
pub use compare::{
    Between, Change, ChangedCase, ComparedRow, Comparison, Incomparable, Inference, Origin, Paired,
    Question, Side, Trend,
};
pub use diagnosis::{Diagnosed, DiagnosisRow, DiagnosisScores, LayerAnswer, Slice};
pub use dimension::{Dimension, Level};
pub use effects::{Difference, PolicyEffect};
pub use gate::{Finding, Gate, GateTally, Incomplete, Judgement, Outcome, Scale, Witness};
pub use guard::{Guarded, guard};
pub use interval::{Count, Rate};
pub use metric::Metric;
pub use rules::Rules;
pub use scored::{Error, Role, Scored, Who, score};
pub use summary::{LabelSource, ModelUsage, Row, Summary};
pub use tally::Tally;
pub use taxonomy::MAPPED;
pub use truth::{Doubt, Truth};
pub use unit::{RowKey, Unit};
pub use verdict::{Criterion, Verdict};
