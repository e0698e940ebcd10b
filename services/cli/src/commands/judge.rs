//! `aftermath judge`: a model labels a frozen run's replies, on the farm, into a layer.

use std::path::PathBuf;

use aftermath_replay::LayerLabels;
use aftermath_spec::ids;
use aftermath_telemetry::ServiceSpans;

use crate::examiner::{self, Examiner};
use crate::failure::Failure;
use crate::layers::Labelling;
use crate::overrides::Overrides;
use crate::{access, output};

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
    let judge = Examiner::read(args.sweep.as_deref(), &args.overrides, "judge")?;
    let parent = args.client.run_to_write(&args.run)?;
    let labelling = Labelling::open(parent, &args.name, &judge.subject)?;
    let sample = labelling.sample(args.sample);
    let unlabelled =
        |layer: &LayerLabels| sample.iter().filter(|reply| layer.labels(reply).is_none()).count();
    if args.dry_run {
        return Ok(output::print(format!(
            "{} replies to label, with one or two calls each\n",
            unlabelled(&labelling.labels)
        ))?);
    }
    let groups = sample.iter().map(|reply| {
        ids::labelling_group(&judge.subject, reply.clone(), labelling.labels.failures(reply))
    });
    let ended = judge.fill(&labelling.layer, groups, spans)?;
    let missing = unlabelled(&LayerLabels::read(&labelling.replay.layer(&args.name)?)?);
    labelling.print_progress(sample.len() - missing, sample.len())?;
    examiner::require_complete(&ended)?;
    if missing > 0 {
        tracing::warn!(
            hint = "run this again to retry them; a stronger judge, or a higher length limit, may do better",
            "for {missing} replies the judge gave no valid verdict, even when asked again"
        );
    }
    if missing < sample.len() {
        labelling.suggest_next();
    }
    Ok(())
}
