//! The formats in which scores are printed.

use strum::{Display, EnumString, VariantNames};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    Table,
    Json,
    Csv,
    Markdown,
    Junit,
    Html,
}

impl Format {
    /// Whether it can list trials, or the agreement of labels, line by line.
    pub fn has_lines(self) -> bool {
        !matches!(self, Self::Junit | Self::Html)
    }
}
