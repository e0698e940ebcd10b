//! A collector's settings, checked and merged with the standard `OTEL_*` variables.

use std::cmp::Reverse;
use std::time::Duration;

use opentelemetry_proto::tonic::resource::v1::Resource;
use percent_encoding::percent_decode_str;
use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};

use crate::attributes::{Attributes, cut};
use crate::{Collector, Error, names};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_DETAIL_BYTES: usize = 300;

const HEADERS: [&str; 2] = ["OTEL_EXPORTER_OTLP_TRACES_HEADERS", "OTEL_EXPORTER_OTLP_HEADERS"];
const TIMEOUT: [&str; 2] = ["OTEL_EXPORTER_OTLP_TRACES_TIMEOUT", "OTEL_EXPORTER_OTLP_TIMEOUT"];
const RESOURCE_ATTRIBUTES: &str = "OTEL_RESOURCE_ATTRIBUTES";
const SERVICE_NAME: &str = "OTEL_SERVICE_NAME";

pub struct Settings {
    pub endpoint: Url,
    pub headers: HeaderMap,
    /// For one batch, with its retries.
    pub timeout: Duration,
    pub resource: Resource,
}

impl Settings {
    pub fn read(
        collector: &Collector,
        service_name: &str,
        environment: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, Error> {
        let variable = |name: &str| environment(name).filter(|value| !value.trim().is_empty());
        let list = |name| variable(name).map(|list| pairs(name, &list));

        let endpoint = Url::parse(&collector.endpoint)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or(Error::Endpoint)?;

        let inherited = HEADERS.into_iter().find_map(list).transpose()?.unwrap_or_default();
        let mut headers = HeaderMap::new();
        for (name, value) in inherited.iter().chain(&collector.headers) {
            let (name, value) = header(name, value)?;
            headers.insert(name, value);
        }
        // The standard ignores a value that it cannot read. Its 0, for no limit, could hang a sweep.
        let timeout = TIMEOUT
            .into_iter()
            .find_map(|name| variable(name)?.trim().parse().ok().filter(|millis| *millis > 0))
            .map_or(DEFAULT_TIMEOUT, Duration::from_millis);

        let mut attributes = Attributes::default();
        attributes
            .label(names::SERVICE_NAME, service_name)
            .set(names::SERVICE_VERSION, env!("CARGO_PKG_VERSION"));
        let extra = list(RESOURCE_ATTRIBUTES).transpose()?.unwrap_or_default();
        let name = variable(SERVICE_NAME).map(|name| (names::SERVICE_NAME.to_owned(), name));
        for (key, value) in extra.into_iter().chain(name) {
            attributes.json(&key, &value.into());
        }
        let resource = Resource { attributes: attributes.into_otlp(), ..Resource::default() };

        Ok(Self { endpoint, headers, timeout, resource })
    }

    /// Makes a collector's words fit to print: one short line that repeats no header value.
    pub fn printable(&self, text: &str) -> String {
        let values =
            self.headers.values().filter_map(|value| str::from_utf8(value.as_bytes()).ok());
        // Word by word, because a server may quote the token without its `Bearer`.
        let mut secrets: Vec<_> = values.flat_map(str::split_whitespace).collect();
        secrets.sort_by_key(|secret| Reverse(secret.len()));
        let text = secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "***"));
        cut(text.replace(char::is_control, " ").trim(), MAX_DETAIL_BYTES).into_owned()
    }
}

fn header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), Error> {
    let name = HeaderName::try_from(name).map_err(|_| Error::HeaderName)?;
    // A secret read from a file often ends with a line break.
    let mut value = HeaderValue::try_from(value.trim())
        .map_err(|_| Error::HeaderValue { name: name.to_string() })?;
    value.set_sensitive(true);
    Ok((name, value))
}

/// Reads `name=value,name=value`, percent-encoded.
fn pairs(variable: &'static str, list: &str) -> Result<Vec<(String, String)>, Error> {
    let decode = |text: &str| percent_decode_str(text.trim()).decode_utf8_lossy().into_owned();
    list.split(',')
        .filter(|entry| !entry.trim().is_empty())
        .map(|entry| {
            let (name, value) = entry.split_once('=').ok_or(Error::Variable { variable })?;
            Ok((decode(name), decode(value)))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Protocol;

    fn read(variables: &[(&str, &str)]) -> Result<Settings, Error> {
        let collector = Collector {
            endpoint: "http://127.0.0.1:4318".into(),
            protocol: Protocol::Http,
            headers: vec![("X-Tenant".into(), "from-sweep\n".into())],
            content: false,
        };
        Settings::read(&collector, "worker", |name| {
            variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string())
        })
    }

    #[test]
    fn the_sweep_overrides_trace_variables_which_override_general_ones() {
        let settings = read(&[
            (HEADERS[0], "authorization=Basic%20a+b==, x-tenant=from-variable,"),
            (HEADERS[1], "x-general=1"),
            (TIMEOUT[0], "250"),
            (TIMEOUT[1], "9000"),
        ])
        .unwrap();
        assert_eq!(settings.headers.len(), 2);
        assert_eq!(settings.headers["authorization"], "Basic a+b==");
        assert_eq!(settings.headers["x-tenant"], "from-sweep");
        assert_eq!(settings.timeout, Duration::from_millis(250));
    }

    #[test]
    fn there_is_always_a_timeout() {
        for value in ["", "0", "-1", "soon"] {
            assert_eq!(read(&[(TIMEOUT[1], value)]).unwrap().timeout, DEFAULT_TIMEOUT);
        }
    }

    #[test]
    fn variables_describe_the_resource() {
        let listed = "service.name=listed,team=a%2Cb";
        let settings = read(&[(RESOURCE_ATTRIBUTES, listed), (SERVICE_NAME, "named")]).unwrap();
        let mut expected = Attributes::default();
        expected
            .set("service.version", env!("CARGO_PKG_VERSION"))
            .set("team", "a,b")
            .set("service.name", "named");
        assert_eq!(settings.resource.attributes, expected.into_otlp());
    }

    #[test]
    fn a_mistyped_header_is_not_repeated() {
        for list in ["Authorization: Bearer s3cret", "Authorization: s3cret==", "key=s3cret%0Ax"] {
            let error = read(&[(HEADERS[1], list)]).err().unwrap();
            assert!(!format!("{error} {error:?}").contains("s3cret"));
        }
    }
}
