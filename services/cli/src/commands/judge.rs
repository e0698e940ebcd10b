//! `aftermath judge`: a model labels a frozen run's replies, on the farm, into a layer.

use std::path::PathBuf;

use aftermath_proto::Id;
use aftermath_replay::Layer;
use aftermath_spec::ids;
use aftermath_suite::Plan;
use aftermath_telemetry::ServiceSpans;

use crate::failure::Failure;
use crate::layers::Labelling;
use crate::load::Draft;
use crate::overrides::Overrides;
use crate::{access, conclusion, farm, output};

#[derive(clap::Args)]
pub struct Args {
    /// A directory, an s3:// address, or a replay server's address followed by the run's name
    run: String,
    #[command(flatten)]
    overrides: Overrides,
    /// Take the judge, with its parameters, limits, price and budget, from this Sweep. Its tracks are ignored
    #[arg(long, value_name = "FILE", required_unless_present = "models")]
    sweep: Option<PathBuf>,
    /// The layer's name
    #[arg(long, default_value = "judge")]
    name: String,
    /// Label only this many replies: the same ones that `label --sample` shows
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Count the replies, then stop
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    client: access::Client,
}

pub fn run(args: Args, spans: &ServiceSpans) -> Result<(), Failure> {
    let draft = read_judge(&args)?;
    let [judge] = &draft.sweep.spec.models[..] else {
        return Err(Failure::bad_input("a layer has one judge")
            .hint("name one model, and run `judge` again with another `--name` for each other"));
    };
    if judge.is_scripted() {
        return Err(Failure::bad_input("a reference agent cannot judge")
            .hint("name a model; the rules label without one"));
    }
    let parent = args.client.run_to_write(&args.run)?;
    let labelling = Labelling::open(parent.clone(), &args.name, &ids::subject(judge))?;
    let sample = labelling.sample(args.sample);
    let unlabelled = |layer: &Layer| {
        sample
            .iter()
            .filter(|reply| !layer.labels.contains_key(&Id::from_field(&reply.trial_id)))
            .count()
    };
    if args.dry_run {
        return Ok(output::print(format!(
            "{} replies to label, with one or two calls each\n",
            unlabelled(&labelling.layer)
        ))?);
    }
    args.overrides.check_keys(&draft)?;

    let mut sweep = draft.sweep;
    (sweep.spec.recovery, sweep.spec.reporting) = (None, None);
    let ended = farm::run(
        Plan::of_layer(sweep, labelling.link.clone(), sample.iter().cloned()),
        labelling.run.clone(),
        spans,
    )?;
    let missing = unlabelled(&Layer::read(&parent, &labelling.link.parent_run_id, &args.name)?);
    output::print(format!(
        "{} of {} replies are labelled in the layer `{}`\n",
        sample.len() - missing,
        sample.len(),
        args.name
    ))?;
    conclusion::print_spend(&ended.after.spent.clone().unwrap_or_default());
    conclusion::require_complete(&ended.after, ended.interrupted)
        .map_err(|failure| failure.hint(conclusion::how_to_resume()))?;
    if missing > 0 {
        tracing::warn!(
            hint = "a stronger judge, or a higher length limit, may do better",
            "for {missing} replies the judge gave no valid verdict, even when asked again"
        );
    }
    labelling.suggest_next();
    Ok(())
}

fn read_judge(args: &Args) -> Result<Draft, Failure> {
    let mut draft = args.sweep.as_deref().map_or_else(Draft::built_in, Draft::read)?;
    args.overrides.apply(&mut draft.sweep, args.sweep.is_none())?;
    // A file that only names a judge need have no track.
    draft.sweep.spec.reporting.get_or_insert_default();
    draft
        .sweep
        .validate()
        .and_then(|()| draft.sweep.spec.check_local())
        .map_err(|problem| draft.source.error(problem))?;
    Ok(draft)
}
