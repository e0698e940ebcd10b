//! The variables that a Sweep may make this process read, and whether it may run commands. A coordinator names them,
//! so a worker must not take just any.

use aftermath_spec::sweep::{OtlpProtocol, Telemetry};
use aftermath_telemetry::{Collector, Protocol};

use crate::Error;

#[derive(Clone, Debug)]
pub enum Environment {
    /// The Sweep is this user's own.
    Any,
    Only {
        variables: Vec<String>,
        commands: bool,
    },
}

impl Environment {
    pub fn allows_commands(&self) -> bool {
        !matches!(self, Self::Only { commands: false, .. })
    }

    pub fn read(&self, name: &str) -> Result<String, Error> {
        if matches!(self, Self::Only { variables, .. } if !variables.iter().any(|allowed| allowed == name))
        {
            return Err(Error::VariableNotAllowed(name.into()));
        }
        let value = std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        value.ok_or_else(|| Error::VariableUnset(name.into()))
    }
}

/// The Sweep's collector or, if it names none, the one in this process's standard `OTEL_*` variables.
pub fn collector(
    telemetry: Option<&Telemetry>,
    environment: &Environment,
) -> Result<Option<Collector>, Error> {
    if standard(&["OTEL_SDK_DISABLED"]).is_some_and(|value| value.eq_ignore_ascii_case("true")) {
        return Ok(None);
    }
    let Some(telemetry) = telemetry.cloned().or_else(standard_telemetry) else { return Ok(None) };
    let header = |(name, variable): (String, String)| Ok((name, environment.read(&variable)?));
    Ok(Some(Collector {
        protocol: match telemetry.protocol {
            OtlpProtocol::Grpc => Protocol::Grpc,
            OtlpProtocol::Http => Protocol::Http,
        },
        headers: telemetry
            .header_variables()
            .into_iter()
            .map(header)
            .collect::<Result<_, Error>>()?,
        endpoint: telemetry.endpoint,
        content: telemetry.content,
    }))
}

fn standard_telemetry() -> Option<Telemetry> {
    let protocol = standard(&["OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_PROTOCOL"]);
    let content = standard(&["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"]);
    let is_grpc = protocol.as_deref() == Some("grpc");
    Some(Telemetry {
        endpoint: standard(&["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"])?,
        protocol: if is_grpc { OtlpProtocol::Grpc } else { OtlpProtocol::Http },
        content: content.is_some_and(|value| value.eq_ignore_ascii_case("true")),
        headers: Default::default(),
    })
}

/// The first of these variables that is set.
fn standard(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| Environment::Any.read(name).ok())
}
