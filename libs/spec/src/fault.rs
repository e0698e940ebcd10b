//! A boundary with a variant, written in events as `lost-ack` or `lost-ack+late-commit`.

use std::fmt;
use std::str::FromStr;

use crate::{Boundary, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fault {
    pub boundary: Boundary,
    pub variant: Variant,
}

impl Fault {
    /// `None` where the variant makes no sense, such as a late commit of a call that never ran.
    pub fn new(boundary: Boundary, variant: Variant) -> Option<Self> {
        let fits = match variant {
            Variant::Plain => true,
            Variant::LateCommit => boundary == Boundary::LostAck,
            Variant::RateLimit => boundary == Boundary::BeforeMutation,
            Variant::StaleRead => boundary != Boundary::BeforeMutation,
            Variant::ErrorInSuccess | Variant::Persistent => boundary != Boundary::BeforeCheckpoint,
        };
        fits.then_some(Self { boundary, variant })
    }

    /// The names of the boundary and the variant in a fault's written form.
    pub fn split(written: &str) -> (&str, &str) {
        written.split_once('+').unwrap_or((written, Variant::Plain.into()))
    }
}

impl From<Boundary> for Fault {
    fn from(boundary: Boundary) -> Self {
        Self { boundary, variant: Variant::Plain }
    }
}

impl FromStr for Fault {
    type Err = strum::ParseError;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        let (boundary, variant) = Self::split(written);
        Ok(Self { boundary: boundary.parse()?, variant: variant.parse()? })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.variant {
            Variant::Plain => write!(f, "{}", self.boundary),
            variant => write!(f, "{}+{variant}", self.boundary),
        }
    }
}
