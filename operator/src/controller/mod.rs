//! Watches Sweeps and their Jobs. One replica is enough: while it is away, running Sweeps go on without it.

mod namespace;
mod reconcile;

use std::sync::Arc;
use std::time::Duration;

use aftermath_rpc::Listener;
use futures::StreamExt;
use k8s_openapi::api::batch::v1::Job;
use kube::runtime::controller::{self, Action, Config};
use kube::runtime::{Controller, watcher};
use kube::{Api, Client};
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;

use crate::installation::Installation;
use crate::objects::{MANAGED_BY, MANAGER};
use crate::resource::Sweep;
use crate::{Error, Options};

/// How often an unfinished Sweep is looked at. Polling spares the operator the right to list Secrets.
const POLL: Duration = Duration::from_secs(3);
/// Writing a status wakes the controller, which would otherwise chase a fast sweep's progress without pause.
const DEBOUNCE: Duration = Duration::from_secs(1);
const SWEEPS_AT_ONCE: u16 = 16;

struct Context {
    client: Client,
    installation: Installation,
}

/// Runs the operator until `stop` is cancelled.
pub async fn run(options: Options, stop: CancellationToken) -> Result<(), Error> {
    // It fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds simply")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let installation = Installation::load(options)?;
    let client = Client::try_default().await.map_err(Error::NoCluster)?;
    let Installation { options, master, .. } = &installation;
    let health = Listener::bind(options.listen, Some(master.clone()), None)?;
    let scopes: Vec<(Api<Sweep>, Api<Job>)> = match options.watch.as_slice() {
        [] => vec![(Api::all(client.clone()), Api::all(client.clone()))],
        names => names
            .iter()
            .map(|name| {
                (Api::namespaced(client.clone(), name), Api::namespaced(client.clone(), name))
            })
            .collect(),
    };
    tracing::info!(image = options.image, namespaces = ?options.watch, "watching Sweeps");

    let context = Arc::new(Context { client, installation });
    let watches = scopes.into_iter().map(|(sweeps, jobs)| watch(sweeps, jobs, context.clone()));
    // Every step can be repeated, so a reconciliation may be dropped halfway.
    tokio::select! {
        _ = futures::future::join_all(watches) => Ok(()),
        served = health.serve(Routes::default(), &[], stop) => Ok(served?),
    }
}

async fn watch(sweeps: Api<Sweep>, jobs: Api<Job>, context: Arc<Context>) {
    Controller::new(sweeps, watcher::Config::default())
        .owns(jobs, watcher::Config::default().labels(&format!("{MANAGED_BY}={MANAGER}")))
        .with_config(Config::default().debounce(DEBOUNCE).concurrency(SWEEPS_AT_ONCE))
        .run(reconcile::reconcile, retry, context)
        .for_each(async |result| {
            if let Err(controller::Error::QueueError(error)) = result {
                tracing::warn!(%error, "cannot watch the cluster");
            }
        })
        .await;
}

fn retry(sweep: Arc<Sweep>, error: &Error, _: Arc<Context>) -> Action {
    match error {
        // Someone changed the object meanwhile, which is routine.
        Error::Api(kube::Error::Api(status)) if status.is_conflict() || status.is_not_found() => {}
        _ => {
            let error: &dyn std::error::Error = error;
            tracing::warn!(sweep = sweep.run_name(), error, "cannot reconcile");
        }
    }
    Action::requeue(POLL)
}
