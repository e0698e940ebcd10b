//! What comes with the manual: its links, shell completions and editors' schemas.

use std::path::Path;
use std::process::Command;

use crate::support::Project;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let kept = heading
            .trim_start_matches('#')
            .trim()
            .chars()
            .filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        kept.collect::<String>().replace(' ', "-").to_lowercase()
    };
    page.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_somewhere_and_the_readme_leads_to_every_page() {
    let docs = walkdir::WalkDir::new(format!("{ROOT}/docs"))
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path());
    let readme = Path::new(ROOT).join("README.md");
    let contents = std::fs::read_to_string(&readme).unwrap();
    let mut broken = Vec::new();
    for path in
        docs.filter(|path| path.extension().is_some_and(|end| end == "md")).chain([readme.clone()])
    {
        let name = path.strip_prefix(ROOT).unwrap().to_str().unwrap();
        broken.extend(
            (path != readme && !contents.contains(name)).then(|| format!("README.md lacks {name}")),
        );
        let page = std::fs::read_to_string(&path).unwrap();
        let links = page.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || {
                std::fs::read_to_string(&target)
                    .is_ok_and(|page| anchors(&page).iter().any(|own| own == anchor))
            };
            let is_broken = !target.exists() || !(anchor.is_empty() || has_anchor());
            broken.extend(is_broken.then(|| format!("{name}: {link}")));
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn bash_completes_commands_and_values() {
    Project::new().shell(
        r#"bash -ec 'source <(aftermath completions bash)
        offer() { COMP_WORDS=(aftermath "$@"); COMP_CWORD=$#; _aftermath aftermath "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"; }
        test "$(offer rep)" = replay
        test "$(offer replay --format ju)" = junit'"#,
    );
}

#[test]
fn the_published_schemas_are_current() {
    for kind in <aftermath_spec::Schema as strum::VariantNames>::VARIANTS {
        let printed = Project::new().stdout(&format!("schema {kind}"));
        expect_test::expect_file![format!("{ROOT}/schemas/{kind}.schema.json")].assert_eq(&printed);
    }
}

#[test]
#[ignore = "needs the Python packages; integration/agents/run"]
fn python_validator_accepts_every_example_and_built_in_case() {
    let script = format!("{ROOT}/integration/fixtures/fit_schemas.py");
    assert!(Command::new("python").args([&script, ROOT]).status().unwrap().success());
}
