//! An S3 server that goes away.

use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};

use super::Ordeal;
use crate::support::{KillOnDrop, free_address, get, wait_for};

fn start_minio(home: &Path, address: SocketAddr) -> KillOnDrop {
    let program = std::env::var("AFTERMATH_TEST_MINIO");
    std::fs::create_dir_all(home.join("data/runs")).unwrap();
    let server = Command::new(program.expect("AFTERMATH_TEST_MINIO must name the program"))
        .args(["server", "--address", &address.to_string()])
        .arg(home.join("data"))
        .env("HOME", home)
        .envs([("MINIO_ROOT_USER", "testkey"), ("MINIO_ROOT_PASSWORD", "testsecret")])
        .envs([("MINIO_UPDATE", "off"), ("MINIO_BROWSER", "off")])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let server = KillOnDrop(server.unwrap());
    wait_for("MinIO", || is_ready(address).then_some(()));
    server
}

/// Until it is, it answers 503. Then it turns away a request without a key.
fn is_ready(address: SocketAddr) -> bool {
    TcpStream::connect(address).is_ok()
        && get(&format!("http://{address}/runs")).contains("AccessDenied")
}

#[test]
#[ignore = "needs MinIO"]
fn the_server_goes_away_and_comes_back() {
    let (mut ordeal, address) = (Ordeal::new(), free_address());
    let home = ordeal.farm.project.path("minio");
    let server = start_minio(&home, address);
    ordeal.farm.project.use_s3(&format!("http://{address}"));
    ordeal.farm.out = "s3://runs/nightly".into();
    let coordinator = ordeal.farm.coordinator("");
    let workers = ["a", "b"].map(|journal| (journal, ordeal.farm.worker(journal)));
    ordeal.reach(40);

    drop(server);
    ordeal.allow(90);
    coordinator.exits(3).says(&["what was committed is safe"]);
    // In a cluster, an outcome would end the Sweep for good.
    ordeal.farm.start_coordinator("--outcome-file outcome.json").exits(3);
    assert!(!ordeal.farm.project.path("outcome.json").exists());

    let _server = start_minio(&home, address);
    ordeal.finish_served(ordeal.farm.coordinator(""), workers.into());
}
