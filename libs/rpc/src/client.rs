//! Connections that present a token, and reconnect by themselves.

use std::error::Error as _;
use std::time::Duration;

use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};
use tonic::{Request, Status};

use crate::{Error, KEEPALIVE, Token};

pub type Channel = InterceptedService<tonic::transport::Channel, Credentials>;

#[derive(Clone, Debug, Default)]
pub struct Credentials {
    pub token: Option<Token>,
    /// The authority that signed the server's certificate, as PEM. The system's are used if there is none.
    pub ca: Option<Vec<u8>>,
}

/// Nothing is sent until the first call. It must be made inside a Tokio runtime.
pub fn connect(url: &str, credentials: &Credentials) -> Result<Channel, Error> {
    let bad_address = || Error::BadAddress(url.into());
    let endpoint = Endpoint::from_shared(url.to_owned()).map_err(|_| bad_address())?;
    let endpoint = match (endpoint.uri().scheme_str(), &credentials.ca) {
        (Some("http"), _) => endpoint,
        (Some("https"), Some(ca)) => {
            endpoint.tls_config(ClientTlsConfig::new().ca_certificate(Certificate::from_pem(ca)))?
        }
        (Some("https"), None) => endpoint.tls_config(ClientTlsConfig::new().with_native_roots())?,
        _ => return Err(bad_address()),
    };
    let endpoint = endpoint
        .connect_timeout(Duration::from_secs(5))
        .http2_keep_alive_interval(KEEPALIVE)
        .keep_alive_timeout(KEEPALIVE);
    Ok(InterceptedService::new(endpoint.connect_lazy(), credentials.clone()))
}

/// A failed call in one line. tonic keeps the telling part, such as "connection refused", in the innermost cause.
pub fn describe(status: &Status) -> String {
    let innermost = std::iter::successors(status.source(), |cause| (*cause).source()).last();
    innermost.map_or_else(|| status.message().into(), |cause| cause.to_string())
}

impl Interceptor for Credentials {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(token) = &self.token {
            let header = format!("Bearer {}", token.reveal()).parse();
            let mut header: tonic::metadata::AsciiMetadataValue =
                header.map_err(|_| Status::unauthenticated(Error::BadToken.to_string()))?;
            header.set_sensitive(true);
            request.metadata_mut().insert("authorization", header);
        }
        Ok(request)
    }
}
