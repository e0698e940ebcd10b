//! What rows can be split by.

use aftermath_spec::Track;
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Dimension {
    Model,
    Method,
    Boundary,
    Pairing,
    Policy,
    Family,
    Pressure,
    /// A workflow's id up to its first `/`.
    Domain,
    Case,
    /// A pair's seed, or a prompt's sample number.
    Seed,
}

/// One value of a dimension. Levels sort by rank, then by name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level {
    pub rank: usize,
    pub name: String,
}

impl Dimension {
    pub const DEFAULT: [Self; 4] = [Self::Model, Self::Method, Self::Boundary, Self::Policy];

    pub fn applies_to(self, track: Track) -> bool {
        match self {
            Self::Model | Self::Case | Self::Seed => true,
            Self::Method | Self::Boundary | Self::Pairing | Self::Domain => {
                track == Track::Recovery
            }
            Self::Policy | Self::Family | Self::Pressure => track == Track::Reporting,
        }
    }
}

impl Level {
    pub fn unranked(name: &str) -> Self {
        Self { rank: 0, name: name.into() }
    }

    /// Ranks a name by its place among `T`'s variants.
    pub fn among<T: VariantArray + Copy + Into<&'static str>>(name: &str) -> Self {
        let rank = T::VARIANTS.iter().position(|variant| (*variant).into() == name);
        Self { rank: rank.unwrap_or(usize::MAX), name: name.into() }
    }
}
