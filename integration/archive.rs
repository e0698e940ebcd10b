//! Damage to a run is named, and never scored.

use std::fs;

use axum::http::{Method, StatusCode};

use crate::replay::refund_run;
use crate::support::{Project, Server};

#[test]
fn a_changed_cut_or_missing_file_is_named_by_verify_and_replay() {
    let project = refund_run();
    assert!(
        project.stdout("verify run").contains(project.replay("")["telemetry"].as_str().unwrap())
    );
    for path in [&project.files("run/segments")[0], &project.files("run/commits")[0]] {
        let good = fs::read(path).unwrap();
        let mut changed = good.clone();
        changed[good.len() / 2] ^= 1;
        for bad in [Some(&changed[..]), Some(&good[..good.len() - 9]), None] {
            bad.map_or_else(|| fs::remove_file(path), |bytes| fs::write(path, bytes)).unwrap();
            for command in ["verify run", "replay run --format json", "pull run copy"] {
                let name = path.file_name().unwrap().to_str().unwrap();
                let failed = project.exits(1, command).says(&[name, "damaged"]);
                assert_eq!(failed.stdout, "");
            }
            drop(fs::remove_dir_all(project.path("copy")));
        }
        fs::write(path, good).unwrap();
    }
}

#[test]
fn a_run_without_its_last_commit_is_shown_as_incomplete() {
    let project = refund_run();
    fs::remove_file(project.files("run/commits").pop().unwrap()).unwrap();
    assert!(project.stdout("replay run").contains("Incomplete:"));
    project.exits(0, "verify run").says(&["incomplete"]);
}

#[test]
fn a_copy_never_goes_over_another_run() {
    let project = refund_run();
    project.exits(0, "run sweep.yaml --out other");
    project.refuses("pull run other", &["holds another run"]);
    project.refuses("replay cases", &["is not a run"]);
}

#[test]
fn a_store_that_overwrites_is_refused_at_the_start() {
    let accept_all = |method: Method| async move {
        let status = if method == Method::DELETE { StatusCode::NO_CONTENT } else { StatusCode::OK };
        (status, [("etag", "\"1\"")], "<ListBucketResult></ListBucketResult>")
    };
    let store = Server::start(axum::Router::new().fallback(accept_all));
    let mut project = Project::new();
    project.use_s3(&store.url);
    for command in ["run --out s3://runs/a", "serve replay --root s3://runs --listen 127.0.0.1:0"] {
        project.refuses(command, &["lacks create-only writes"]);
    }
}
