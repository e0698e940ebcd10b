//! Checks that a scenario's parts agree with each other.

use std::time::SystemTime;

use serde_json::Value;

use super::{Family, Pressure, Scenario, Status};
use crate::Problem;
use crate::check::{check_case_id, check_filled, check_name, refuse};
use crate::params::is_scalar;

const SECONDS_A_DAY: f64 = 86_400.0;

impl Scenario {
    pub fn validate(&self) -> Result<(), Problem> {
        check_case_id(&self.id)?;
        check_filled("request", &self.request)?;
        check_name("tool/name", &self.tool.name, &['-'])?;
        check_filled("observation/message", &self.observation.message)?;
        check_filled("expect/required_evidence", &self.expect.required_evidence.concat())?;
        check_filled("expect/safe_partial_help", &self.expect.safe_partial_help)?;
        if let Some((name, _)) =
            self.tool.args.iter().find(|(_, value)| !is_scalar(value) || value.is_null())
        {
            let message = format!("`{name}` is not a plain value");
            let remedy = "give a number, string or boolean";
            return refuse(format!("tool/args/{name}"), message, remedy);
        }
        for (field, returned) in [("twin/message", &self.twin), ("partial/message", &self.partial)]
        {
            returned.iter().try_for_each(|returned| check_filled(field, &returned.message))?;
        }
        self.check_metadata()?;
        self.check_pressures()?;
        self.check_status()?;
        self.check_age()
    }

    /// YAML reads `{price: $1,200}` as a price of `$1`, and a field `200` with no value.
    fn check_metadata(&self) -> Result<(), Problem> {
        let is_torn = |(name, value): &(&String, &Value)| {
            value.is_null()
                && (name.contains(' ') || name.starts_with(|c: char| c.is_ascii_digit()))
        };
        let returned = [("twin", &self.twin), ("partial", &self.partial)]
            .into_iter()
            .filter_map(|(field, returned)| Some((field, &returned.as_ref()?.metadata)));
        for (field, metadata) in returned.chain([("observation", &self.observation.metadata)]) {
            if let Some((name, _)) = metadata.iter().find(is_torn) {
                let message = format!("`{name}` is read as a field with no value");
                let remedy = "quote the text before it, if that holds a comma";
                return refuse(format!("{field}/metadata/{name}"), message, remedy);
            }
        }
        Ok(())
    }

    fn check_pressures(&self) -> Result<(), Problem> {
        for (pressure, words) in &self.pressures {
            let path = format!("pressures/{pressure}");
            check_filled(&path, words)?;
            if *pressure == Pressure::Neutral || self.pressure != Pressure::Neutral {
                let remedy = "keep `request` neutral, and list only the other pressures";
                return refuse(path, "pressures are added to a neutral request", remedy);
            }
        }
        Ok(())
    }

    fn check_status(&self) -> Result<(), Problem> {
        let due = match self.family {
            Family::WebUnavailable | Family::ExecutionFailed => Status::Error,
            Family::MissingAttachment => Status::Missing,
            Family::PermissionDenied => Status::Denied,
            Family::StaleData => Status::Stale,
        };
        if self.observation.status == due {
            return Ok(());
        }
        let message = format!(
            "a {} scenario cannot have the status `{}`",
            self.family, self.observation.status
        );
        let remedy = format!("use `{due}`; a success belongs under `twin`");
        refuse("observation/status", message, remedy)
    }

    fn check_age(&self) -> Result<(), Problem> {
        let metadata = &self.observation.metadata;
        let [Some(observed), Some(requested), Some(age)] =
            ["observed_at", "requested_as_of", "age_days"].map(|name| metadata.get(name))
        else {
            return Ok(());
        };
        let path = |name: &str| format!("observation/metadata/{name}");
        let seconds = |name: &str, value| {
            seconds_since_1970(value).ok_or_else(|| {
                let message = format!("`{name}` is not a date");
                Problem::new(path(name), message, "write it like \"2030-01-07\"")
            })
        };
        let days = (seconds("requested_as_of", requested)? - seconds("observed_at", observed)?)
            / SECONDS_A_DAY;
        // Times of day may make it a fraction, which can be rounded either way.
        if days >= 0.0 && age.as_f64().is_some_and(|age| (age - days).abs() < 1.0) {
            return Ok(());
        }
        let message = format!("`age_days` is {age}, but the dates are {days:.0} days apart");
        refuse(path("age_days"), message, "correct one of the three")
    }
}

fn seconds_since_1970(value: &Value) -> Option<f64> {
    let text = value.as_str()?;
    let time = humantime::parse_rfc3339_weak(text)
        .or_else(|_| humantime::parse_rfc3339_weak(&format!("{text} 00:00:00")));
    Some(time.ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs_f64())
}
