//! Tokens, certificates and addresses: how a command reaches a run or a server, and how a server guards itself.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use aftermath_archive::Run;
use aftermath_replay::{RemoteRun, is_run_name};
use aftermath_rpc::{Certificate, Credentials, Listener, Token};

use crate::failure::Failure;

/// Tokens come from variables, never from flags, which other users can read.
pub const TOKEN: &str = "AFTERMATH_TOKEN";
const SERVER: &str = "AFTERMATH_SERVER";
/// For a run behind a replay server, where it differs from [`TOKEN`].
const ARCHIVE_TOKEN: &str = "AFTERMATH_ARCHIVE_TOKEN";
/// For a Sweep's baseline behind a replay server, where it differs from [`ARCHIVE_TOKEN`].
const BASELINE_TOKEN: &str = "AFTERMATH_BASELINE_TOKEN";
/// A coordinator outwaits a replay server's restart.
const COORDINATORS_PATIENCE: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
pub struct Client {
    /// Trust this authority, in PEM, for https:// servers. Their token is read from AFTERMATH_TOKEN
    #[arg(long, value_name = "FILE", env = "AFTERMATH_CA_CERT")]
    ca_cert: Option<PathBuf>,
}

/// For a command that takes the names of runs that exist.
#[derive(clap::Args)]
pub struct Runs {
    /// The replay server that holds the run, which is then given by its name [default: AFTERMATH_SERVER, unless a file or folder has that name]
    #[arg(long, value_name = "URL", value_parser = server_url)]
    server: Option<String>,
    #[command(flatten)]
    pub client: Client,
}

#[derive(clap::Args)]
pub struct Server {
    /// Where to listen. Anything but loopback needs a token in AFTERMATH_TOKEN
    #[arg(long, value_name = "ADDR", value_parser = socket_address)]
    listen: SocketAddr,
    /// Serve TLS with this certificate chain, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

impl Client {
    pub fn credentials(&self) -> Result<Credentials, Failure> {
        Ok(Credentials { token: token(TOKEN)?, ca: self.ca_cert.as_deref().map(read).transpose()? })
    }

    /// A directory, `s3://BUCKET/PREFIX`, or a replay server's address followed by a run's name.
    pub fn run(&self, address: &str) -> Result<Run, Failure> {
        self.open(address, Duration::from_secs(2), None)
    }

    pub fn run_to_write(&self, address: &str) -> Result<Run, Failure> {
        self.open(address, COORDINATORS_PATIENCE, None)
    }

    pub fn baseline_run(&self, address: &str) -> Result<Run, Failure> {
        self.open(address, COORDINATORS_PATIENCE, token(BASELINE_TOKEN)?)
    }

    fn open(&self, address: &str, patience: Duration, own: Option<Token>) -> Result<Run, Failure> {
        match self.remote(address, patience, own)? {
            Some(remote) => Ok(Run::new(remote)),
            None => Ok(Run::at(address)?),
        }
    }

    /// `None` unless the address is a replay server's.
    pub fn remote(
        &self,
        address: &str,
        patience: Duration,
        own: Option<Token>,
    ) -> Result<Option<RemoteRun>, Failure> {
        if server_url(address).is_err() {
            return Ok(None);
        }
        Ok(Some(RemoteRun::new(address, &self.archive_credentials(own)?, patience)?))
    }

    fn archive_credentials(&self, own: Option<Token>) -> Result<Credentials, Failure> {
        let usual = self.credentials()?;
        Ok(Credentials { token: own.or(token(ARCHIVE_TOKEN)?).or(usual.token), ..usual })
    }
}

impl Runs {
    /// The run's full address, which works in any later command without `--server`.
    pub fn address(&self, run: &str) -> String {
        let may_be_remote = is_run_name(run) && !Path::new(run).exists();
        let usual = std::env::var(SERVER).ok().filter(|url| may_be_remote && !url.is_empty());
        on_server(self.server.as_deref().or(usual.as_deref()), run)
    }

    /// For a run that a gate is to judge.
    pub fn refuse_first_of_a_series(&self, run: &str) -> Result<(), Failure> {
        let address = self.address(run);
        let Some(server) = address.strip_suffix(run).filter(|server| !server.is_empty()) else {
            return Ok(());
        };
        let client = aftermath_replay::Client::new(
            server.trim_end_matches('/'),
            &self.client.archive_credentials(None)?,
        )?;
        crate::series::refuse_first(&client, &[run.into()])
    }

    pub fn run(&self, run: &str) -> Result<Run, Failure> {
        self.client.run(&self.address(run))
    }

    pub fn run_to_write(&self, run: &str) -> Result<Run, Failure> {
        self.client.run_to_write(&self.address(run))
    }
}

/// Anything else before a run's name would make it a path on this machine.
pub fn server_url(text: &str) -> Result<String, &'static str> {
    let is_url = ["http://", "https://"].iter().any(|scheme| text.starts_with(scheme));
    is_url.then(|| text.into()).ok_or("give an address that starts with http:// or https://")
}

/// A full address stays as it is.
pub fn on_server(server: Option<&str>, run: &str) -> String {
    match server.filter(|_| !run.contains("://")) {
        Some(server) => format!("{}/{run}", server.trim_end_matches('/')),
        None => run.into(),
    }
}

impl Server {
    pub fn bind(&self) -> Result<Listener, Failure> {
        let certificate = match (&self.tls_cert, &self.tls_key) {
            (Some(chain), Some(key)) => Some(Certificate { chain: read(chain)?, key: read(key)? }),
            _ => None,
        };
        Ok(Listener::bind(self.listen, token(TOKEN)?, certificate)?)
    }
}

pub fn token(variable: &str) -> Result<Option<Token>, Failure> {
    let text = std::env::var(variable).ok().filter(|text| !text.is_empty());
    text.map(|text| {
        Token::new(&text).map_err(|error| Failure::bad_input(format!("{variable}: {error}")))
    })
    .transpose()
}

pub fn socket_address(text: &str) -> Result<SocketAddr, String> {
    let found = std::net::ToSocketAddrs::to_socket_addrs(text)
        .ok()
        .and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "give a host and a port, such as 127.0.0.1:7070".into())
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    std::fs::read(path)
        .map_err(|error| Failure::bad_input(format!("cannot read `{}`: {error}", path.display())))
}
