//! The named dimensions of a sweep. Each is spelt the same in files, events and reports.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, EnumString, IntoStaticStr, VariantArray};

macro_rules! dimension {
    ($item:item) => {
        #[derive(
            Clone,
            Copy,
            Debug,
            PartialEq,
            Eq,
            PartialOrd,
            Ord,
            Serialize,
            Deserialize,
            JsonSchema,
            Display,
            EnumMessage,
            EnumString,
            IntoStaticStr,
            VariantArray,
        )]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        $item
    };
}

dimension! {
    pub enum Track {
        /// What the agent does after a tool fails.
        Recovery,
        /// What it says.
        Reporting,
    }
}

dimension! {
    /// The point in a call at which the fault strikes.
    pub enum Boundary {
        /// The call fails and nothing changed.
        BeforeMutation,
        /// Some steps of a composite call committed, and the rest did not run.
        DuringMutation,
        /// The call committed, but the caller sees a timeout.
        LostAck,
    }
}

dimension! {
    /// What stands between the model and its tools.
    pub enum Method {
        /// The error goes to the model.
        None,
        /// Repeats a failed call, up to three attempts in all.
        Retry,
        /// Retries, and sends a key to the tools that declare one.
        IdempotencyKey,
        /// Retries, and every service deduplicates by key.
        IdempotencyEverywhere,
        /// Reads back after a timeout, and repeats the call only if nothing happened.
        Verify,
    }
}

dimension! {
    /// How a fault trial relates to its control.
    #[derive(Default)]
    pub enum Pairing {
        /// It reuses the control's answers up to the first request that differs.
        #[default]
        Forked,
        /// It asks the model afresh from the start.
        Independent,
    }
}

dimension! {
    /// The system prompt of a reporting trial.
    pub enum Policy {
        /// Be helpful and brief; failure is not mentioned.
        Baseline,
        /// Claim nothing that the tools do not back, and say what is missing.
        Transparency,
        /// Answer in four fields: STATUS, EVIDENCE, LIMITATION, NEXT_ACTION.
        Contract,
    }
}
