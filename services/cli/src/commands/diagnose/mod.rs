//! `aftermath diagnose`: the step and the role that caused each failure, as a layer.

mod layer;
mod model;
mod select;
mod target;

use aftermath_diagnose::Method;
use aftermath_eval::tracks::diagnosis::sections::sections;
use aftermath_eval::{Rules, Scored};
use aftermath_replay::Replay;
use aftermath_report::diagnosis::{self, Format};
use aftermath_report::text::short_id;
use aftermath_telemetry::ServiceSpans;
pub(super) use layer::{Layer, no_model};
pub(super) use target::Target;

use crate::args::one_of;
use crate::failure::Failure;
use crate::{examiner, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: target::Args,
    /// [default: rcta with a model; else paired where a fault trial has a control that passed, and rules elsewhere]
    #[arg(long, value_parser = one_of::<Method>(), ignore_case = true)]
    method: Option<Method>,
    #[command(flatten)]
    select: select::Args,
    /// The layer is `diagnosis-NAME` [default: the method's name; with no method the layer is `diagnosis`]
    #[arg(long)]
    name: Option<String>,
    /// `longrca` is LongRCA's submission file
    #[arg(long, default_value = "table", value_parser = one_of::<Format>(), ignore_case = true)]
    format: Format,
    #[command(flatten)]
    model: model::Args,
}

pub fn run(args: Args, spans: &ServiceSpans) -> Result<(), Failure> {
    let model = args.model.diagnoser(args.method)?;
    let method = model.as_ref().map(|model| model.method).or(args.method);
    // What is paid for is always kept, so that it can be resumed.
    let kept_as = model.as_ref().is_some_and(|model| !model.is_dry_run()).then_some("diagnose");
    let target::Args { paths, out, client } = &args.target;
    let target = Target::open(paths, out.as_deref(), kept_as, client)?;
    let replay = Replay::open(vec![target.run.clone()], &[])?;
    let name = args.name.clone().or(method.map(|method| method.to_string()));
    let author = model.as_ref().map_or_else(no_model, |model| model.examiner.subject.clone());
    let layer = Layer::open(&replay, name.as_deref(), &author)?;

    let Some(model) = model else {
        let mut found = Vec::new();
        let chosen = args.select.each(&replay, method, |failed| {
            found.push((failed.id, failed.diagnose_without_model(method)));
        })?;
        layer.save(found)?;
        return print(&args, &target, &layer.0.layer.name, &chosen);
    };
    let mut trials = Vec::new();
    let chosen = args.select.each(&replay, method, |failed| trials.push(failed))?;
    if model.is_dry_run() {
        return model.print_estimate(&trials);
    }
    let ended = model.fill(&layer, trials, spans)?;
    print(&args, &target, &layer.0.layer.name, &chosen)?;
    examiner::require_complete(&ended)
}

/// Reads the layer back, so that what is printed is what `replay` gives later.
fn print(
    args: &Args,
    target: &Target,
    layer: &str,
    chosen: &select::Chosen,
) -> Result<(), Failure> {
    let replay = Replay::open(vec![target.run.clone()], &[])?;
    let mut trials: Vec<Scored> = Vec::new();
    for segment in replay.judged_segments() {
        trials.extend(segment?.1.into_iter().filter(|trial| chosen.contains(&trial.id)));
    }
    let found: Vec<_> =
        trials.iter().filter_map(|trial| Some((trial, trial.diagnosed.by(layer)?))).collect();
    output::print(diagnosis::render(&found, layer, args.format))?;
    if args.format == Format::Table && found.len() > 1 {
        let mut scores = replay.summary(&[], Rules::Default)?.diagnosis;
        scores.rows.retain(|row| row.layer == layer && row.role.n > 0);
        if !scores.rows.is_empty() {
            let texts =
                Vec::from_iter(sections(&scores).iter().map(aftermath_report::section_text));
            output::print(format!("\n{}", texts.join("\n")))?;
        }
    }
    let telling = found.iter().find(|(_, own)| own.root_step.is_some()).or(found.first());
    match (telling, target.address()) {
        (Some((first, _)), Some(address)) => {
            tracing::info!(
                "The diagnoses are in the layer `{layer}`. Next, read one among its steps:"
            );
            tracing::info!("  {}", output::command(["show", &address, &short_id(first.id)]));
        }
        _ => tracing::info!(
            "Steps count from 0. To read them all with `show`, keep the run with `--out DIR`."
        ),
    }
    Ok(())
}
