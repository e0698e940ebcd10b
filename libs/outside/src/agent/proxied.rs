//! What an agent in an HTTP world is told, and how its requests become calls.

use std::fs;

use aftermath_agent::{Abort, Call};
use aftermath_model::REDACTED;
use aftermath_proto::Shown;
use aftermath_proto::event::Kind;

use super::{Host, Session};
use crate::Error;
use crate::http::{Answer, Exchange, Gateway, Recorded};
use crate::program::TrialSite;
use crate::server::Server;

/// Where clients look for the authorities to trust.
const TRUST_VARIABLES: [&str; 8] = [
    "AWS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "DENO_CERT",
    "GIT_SSL_CAINFO",
    "HTTPLIB2_CA_CERTS",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
    "SSL_CERT_FILE",
];

impl Session<'_> {
    pub(super) async fn exchange(
        &mut self,
        host: &mut impl Host,
        request: Exchange,
    ) -> Result<Option<Answer>, Abort> {
        let Some(gateway) = &self.tools.gateway else { return Ok(None) };
        self.tool_calls += 1;
        let Recorded { route, args, key, secrets } = Recorded::of(&request);
        host.hide(secrets);
        // With `*` for a secret in the path, the recorded route still selects its call.
        let tool = host.masked(route).replace(REDACTED, "*");
        let request_id = format!("outside{}", self.tool_calls);
        gateway.offer(request);
        let call = Call { request_id: request_id.clone(), tool, args, key, by_method: false };
        let result = host.tool(&call).await;
        host.hide(gateway.take_secrets());
        let result = result.inspect_err(|_| gateway.withhold())?;
        host.record(Kind::Shown(Shown {
            request_id,
            outcome: result.outcome,
            content: result.output,
        }));
        Ok(gateway.take_answer())
    }
}

pub(super) fn announce(
    place: &mut TrialSite,
    server: &Server,
    gateway: &Gateway,
) -> Result<(), Error> {
    for (variable, address) in &server.apis {
        place.site.set(variable, address);
    }
    let Some((proxy, authority)) = &server.proxy else { return Ok(()) };
    // The trial's other addresses are reached directly, unless that would leave a named host out too.
    let is_named = gateway.spec.hosts.keys().any(|name| name.starts_with("127.0.0.1"));
    let direct = if is_named { "" } else { "127.0.0.1" };
    for (name, value) in [("http_proxy", &**proxy), ("https_proxy", proxy), ("no_proxy", direct)] {
        place.site.set(name, value);
        place.site.set(&name.to_uppercase(), value);
    }
    place.site.set("NODE_USE_ENV_PROXY", "1");
    for name in TRUST_VARIABLES {
        let own = place
            .site
            .variables
            .get(name)
            .and_then(|path| fs::read(place.site.directory.join(path)).ok());
        let file = if own.is_some() { name } else { "authorities" };
        let path = std::path::absolute(place.scratch.path().join(format!(".{file}.pem")))?;
        if !path.exists() {
            fs::write(&path, authority.bundle(own.as_deref().map(aftermath_spec::text::decode)))?;
        }
        place.site.set(name, &path.to_string_lossy());
    }
    Ok(())
}
