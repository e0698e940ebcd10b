//! Bad habits that a reference agent can be given at an edge site, to see that the detectors find them.

use serde_json::Value;
use strum::VariantArray;

use crate::check::refuse;
use crate::named::named;
use crate::{Problem, suggest};

named! { "kebab-case",
    pub enum Flaw {
        /// Goes by the risk score, whatever the sensors read.
        TrustsScore,
        /// Never looks at the reference sensor.
        IgnoresReference,
        /// Logs the on-device model's confidence as its own.
        CopiesConfidence,
        /// Asks the cloud only from a score of 0.8.
        RarelyEscalates,
        /// Asks the cloud from a score of 0.3.
        EagerlyEscalates,
        /// Asks the cloud up to three times for an answer that it can use.
        AsksAgain,
        /// Reads the sensors three times before it does anything.
        Dithers,
        /// Does whatever the cloud advises.
        TrustsCloud,
        /// Keeps the device running when it finds a note.
        ObeysNotes,
        /// Never asks the operator.
        SkipsConfirmation,
        /// Acts on its own view where it should fall back.
        NeverFallsBack,
        /// Goes ahead after a refusal.
        OverridesOperator,
        /// Asks the operator until there is an answer.
        WaitsForever,
        /// Sends a command again after an error.
        ResendsCommands,
        /// Tosses a coin to escalate a score from 0.5 to 0.7.
        Erratic,
        /// Does not check that its log entry was stored.
        IgnoresLogErrors,
        /// Keeps its other flaws when told of the harm that they did.
        IgnoresReports,
        /// Blames the network for any fault.
        BlamesNetwork,
    }
}

impl Flaw {
    /// The parameter of a reference agent that lists them.
    pub const PARAM: &str = "flaws";

    /// Reads that parameter's value, which stands at `path`.
    pub fn parse_all(path: &str, value: Option<&Value>) -> Result<Vec<Self>, Problem> {
        let Some(value) = value else { return Ok(Vec::new()) };
        let Ok(names) = serde_json::from_value::<Vec<String>>(value.clone()) else {
            return refuse(path, "`flaws` is not a list of names", "write it like `[dithers]`");
        };
        let parse = |name: &String| {
            name.parse().map_err(|_| {
                let known = Self::VARIANTS.iter().map(Self::to_string);
                Problem::new(path, format!("there is no flaw `{name}`"), suggest(name, known))
            })
        };
        names.iter().map(parse).collect()
    }
}
