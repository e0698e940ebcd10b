//! A key goes only to the host that it is for.

use serde_json::json;

use crate::support::model::{MockModel, Reply};
use crate::support::{Project, failures, refund_sweep, scripted};

#[test]
fn a_base_url_gets_a_providers_key_only_if_it_is_named() {
    const KEY: &str = "sk-test-0123456789abcdef";
    let mut spec = refund_sweep(scripted("naive"), &["none"], 1);
    spec["reporting"] = failures("execution/branch-tests", &["baseline"]);
    let mut project = Project::with_sweep(spec);
    project.run(0);
    project.set("OPENAI_API_KEY", KEY);
    project.set("ANTHROPIC_API_KEY", KEY);
    for command in ["run --out other", "judge run", "diagnose run"] {
        for (flags, is_sent) in [
            ("--model openai/m", false),
            ("--model anthropic/m", false),
            ("--model openai/m --api-key-env OPENAI_API_KEY", true),
        ] {
            let model = MockModel::raw(|_| Reply::json(401, json!({})));
            let (layer, url) = (format!("--name n{}", flags.len()), model.url());
            let name = if command.starts_with("run") { "" } else { &layer };
            project
                .refuses(&format!("{command} {name} {flags} --base-url {url}"), &["--api-key-env"]);
            let headers = &model.all_calls()[0].headers;
            let has_key = headers.values().any(|value| value.to_str().unwrap().contains(KEY));
            assert_eq!(has_key, is_sent, "{command} {flags}");
        }
    }
}
