//! `aftermath list`: what a Sweep can choose from, and what a replay server holds.

use std::path::PathBuf;

use aftermath_replay::Client;
use aftermath_report::text::{WIDTH, pad, printable, squeezed};
use aftermath_spec::sweep::ReferenceAgent;
use aftermath_spec::taxonomy::{Code, EventKind, Flaw};
use aftermath_spec::{Boundary, Case, Method, Policy, Variant};
use aftermath_suite::Catalogue;
use serde_json::{Value, json};
use strum::{EnumMessage, VariantArray};

use crate::failure::Failure;
use crate::{access, output};

#[derive(clap::Args)]
pub struct Args {
    /// Without one, everything but runs
    kind: Option<Kind>,
    #[arg(long, default_value = "table", value_parser = ["table", "json"])]
    format: String,
    /// Include the cases in this file or folder. It may be repeated
    #[arg(long, value_name = "DIR")]
    suite: Vec<PathBuf>,
    /// The replay server whose runs to list
    #[arg(long, value_name = "URL", env = "AFTERMATH_SERVER", required_if_eq("kind", "runs"))]
    server: Option<String>,
    #[command(flatten)]
    client: access::Client,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, VariantArray, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Workflows,
    Scenarios,
    Failures,
    Templates,
    Domains,
    Events,
    Flaws,
    Boundaries,
    Variants,
    Methods,
    Policies,
    Agents,
    Runs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let catalogue = Catalogue::built_in()?.with_suites(&args.suite)?;
    let cases = || catalogue.entries().map(|entry| &entry.case);
    let mut sections = Vec::new();
    for kind in Kind::VARIANTS
        .iter()
        .filter(|kind| args.kind.map_or(**kind != Kind::Runs, |wanted| wanted == **kind))
    {
        let items = match kind {
            Kind::Workflows => cases().filter_map(workflow).collect(),
            Kind::Scenarios => cases().filter_map(scenario).collect(),
            Kind::Failures => Code::VARIANTS.iter().map(failure).collect(),
            Kind::Templates => catalogue.library.templates().map(|own| json!({"id": own.id, "kind": "template", "about": own.about, "failure_target": own.failure_target})).collect(),
            Kind::Domains => catalogue.library.domains().map(|own| json!({"id": own.id, "kind": "domain", "about": own.about})).collect(),
            Kind::Events => variants::<EventKind>("event"),
            Kind::Flaws => variants::<Flaw>("flaw"),
            Kind::Boundaries => variants::<Boundary>("boundary"),
            Kind::Variants => variants::<Variant>("variant"),
            Kind::Methods => variants::<Method>("method"),
            Kind::Policies => variants::<Policy>("policy"),
            Kind::Agents => variants::<ReferenceAgent>("scripted agent"),
            Kind::Runs => runs(&args)?,
        };
        sections.push((kind, items));
    }
    if args.format == "json" {
        let items: Vec<Value> = sections.into_iter().flat_map(|(_, items)| items).collect();
        return Ok(output::print(format!("{:#}\n", Value::from(items)))?);
    }
    let titled = |(kind, items): &(&Kind, Vec<Value>)| match (sections.len(), kind) {
        (_, Kind::Agents) => format!("{kind} (scripted, not models)\n{}", table(items)),
        (1, Kind::Failures) => failures(),
        (1, _) => table(items),
        _ => format!("{kind}\n{}", table(items)),
    };
    Ok(output::print(sections.iter().map(titled).collect::<Vec<_>>().join("\n"))?)
}

fn workflow(case: &Case) -> Option<Value> {
    let Case::Workflow(workflow) = case else { return None };
    let boundaries: Vec<_> = Boundary::VARIANTS
        .iter()
        .filter(|boundary| workflow.target(**boundary).is_some())
        .collect();
    let about = aftermath_spec::substitute(workflow.task.trim(), &workflow.draw_params(0));
    Some(
        json!({"id": workflow.id, "kind": "workflow", "about": about, "domain": workflow.domain(), "split": workflow.split, "boundaries": boundaries}),
    )
}

fn scenario(case: &Case) -> Option<Value> {
    let Case::Scenario(scenario) = case else { return None };
    Some(
        json!({"id": scenario.id, "kind": "scenario", "about": scenario.request.trim(), "family": scenario.family, "pressures": Vec::from_iter(scenario.available_pressures()), "twin": scenario.twin.is_some(), "partial": scenario.partial.is_some()}),
    )
}

fn failure(code: &Code) -> Value {
    let mapped = aftermath_eval::MAPPED
        .iter()
        .filter(|(_, own)| own == code)
        .map(|(verdict, _)| verdict.name());
    json!({"id": code, "kind": "failure", "about": code.definition(), "group": code.group(), "severity": code.severity(),
        "component": code.component(), "verdicts": Vec::from_iter(mapped)})
}

/// Each group's codes, with severity, component and definition.
fn failures() -> String {
    let entry = |code: &Code| {
        let (name, severity) = (pad(code.into(), 32), code.severity());
        format!("  {name}{severity}, {}\n      {}\n", code.component(), code.definition())
    };
    let group = |codes: &[Code]| {
        format!("{}\n{}", codes[0].group(), String::from_iter(codes.iter().map(entry)))
    };
    Vec::from_iter(Code::VARIANTS.chunk_by(|a, b| a.group() == b.group()).map(group)).join("\n")
}

fn variants<T: VariantArray + EnumMessage + ToString>(kind: &str) -> Vec<Value> {
    T::VARIANTS.iter().map(|variant| json!({"id": variant.to_string(), "kind": kind, "about": variant.get_documentation()})).collect()
}

fn runs(args: &Args) -> Result<Vec<Value>, Failure> {
    let runs =
        Client::new(args.server.as_deref().unwrap_or_default(), &args.client.credentials()?)?
            .list_runs()?;
    let item = |run: aftermath_proto::RunInfo| {
        let about = if run.problem.is_empty() {
            format!("{} of {} pairs and prompts done", run.done, run.planned)
        } else {
            run.problem
        };
        json!({"id": run.name, "kind": "run", "about": about, "telemetry": run.telemetry, "planned": run.planned, "done": run.done})
    };
    Ok(runs.into_iter().map(item).collect())
}

/// One line an item, cut to the width.
fn table(items: &[Value]) -> String {
    let text =
        |item: &Value, field: &str| printable(&squeezed(item[field].as_str().unwrap_or_default()));
    let id_width = items.iter().map(|item| text(item, "id").len()).max().unwrap_or(0) + 2;
    let room = WIDTH.saturating_sub(id_width).max(20);
    let line = |item| {
        let about = text(item, "about");
        let about = if about.chars().count() > room {
            about.chars().take(room - 3).chain("...".chars()).collect()
        } else {
            about
        };
        format!("{}{about}\n", pad(&text(item, "id"), id_width))
    };
    items.iter().map(line).collect()
}
