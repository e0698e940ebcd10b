//! `Idempotency-Key` on the plain HTTP tools.

use serde_json::json;

use super::worlds::with_world;
use super::{agent, lost_ack, project};
use crate::support::{counts, row};

#[test]
fn the_header_is_the_calls_key_unless_the_body_has_one() {
    // The agent sends these values in turn.
    let cases = [
        ("same", "k1", false, 0),
        ("quoted", r#"k\1 "k\\1";v=2"#, false, 0),
        ("fresh", "k1 k2", false, 1),
        ("body", "k1 k2", true, 0),
    ];
    let agents = cases.map(|(name, headers, key, _)| {
        agent(json!({"name": name, "env": {"KEY_HEADERS": headers}, "params": {"key": key}}))
    });
    for project in [
        project(json!({"agents": agents, "recovery": lost_ack(json!({}))})),
        with_world(json!({"agents": agents}), json!({}), json!({})),
    ] {
        let scores = project.run(0);
        for (name, _, _, duplicates) in cases {
            let row = row(&scores, "recovery", &[name]);
            assert_eq!(counts(row, ["control", "der"]), [(1, 1), (duplicates, 1)], "{name}");
        }
    }
}
