//! Puts the sections, the style, the script and the trials into one file.

use aftermath_eval::chart::{Block, Chart, Topic};
use aftermath_eval::finding::Finding;
use aftermath_eval::section::Detail;
use aftermath_eval::{Summary, tracks};
use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};

use super::bars::{bars, effects};
use super::cost::costs;
use super::detail::script_safe;
use super::figure::{name, prose, sentence};
use super::flags::FLAGS;
use super::gates::gates;
use super::heat::{abreast, heat};
use super::limits::limits;
use super::links::address;
use super::{Scores, Worst, diagnosis, metrics};
use crate::text::{counted, number, printable};

const MAX_BYTES: usize = 10_000_000;
/// The cells of a section, for each metric. Long names can lower it.
const MAX_CELLS: usize = 1600;

const TEMPLATES: [(&str, &str); 12] = [
    ("site.html", include_str!("templates/site.html")),
    ("sign-in.html", include_str!("templates/sign-in.html")),
    ("problem.html", include_str!("templates/problem.html")),
    ("runs.html", include_str!("templates/runs.html")),
    ("trend.html", include_str!("templates/trend.html")),
    ("comparison.html", include_str!("templates/comparison.html")),
    ("charts.html", include_str!("templates/charts.html")),
    ("page.html", include_str!("templates/page.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("findings.html", include_str!("templates/findings.html")),
    ("scores.html", include_str!("templates/scores.html")),
    ("trials.html", include_str!("templates/trials.html")),
];
const STYLE: &str = concat!(
    include_str!("assets/page.css"),
    include_str!("assets/scores.css"),
    include_str!("assets/trials.css"),
);
const SCRIPT: &str = concat!(
    include_str!("assets/page.js"),
    include_str!("assets/source.js"),
    include_str!("assets/diagnosis.js"),
    include_str!("assets/timeline.js"),
    include_str!("assets/list.js"),
    include_str!("assets/dialog.js"),
    include_str!("assets/address.js"),
);

#[derive(Clone, Copy)]
pub enum Trials<'a> {
    /// In the page itself.
    Kept(&'a Worst),
    /// This many, which the page asks its server for.
    Served { total: u64, is_on_site: bool },
}

pub(super) fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    for (name, source) in TEMPLATES {
        environment.add_template(name, source).expect("the templates are sound");
    }
    environment
}

pub fn render(scores: &Scores, trials: Trials) -> String {
    let environment = environment();
    let (total, kept) = match trials {
        Trials::Kept(worst) => (worst.offered(), Some(worst.kept())),
        Trials::Served { total, .. } => (total, None),
    };
    let count_kept = kept.as_ref().map(|kept| kept.len() as u64).filter(|kept| *kept < total);
    let data = format!(
        r#"{{"flags":{},"metrics":{},"trials":{}}}"#,
        script_safe(&*FLAGS),
        script_safe(&metrics::definitions()),
        kept.as_ref().map_or("null".into(), |kept| format!("[{}]", kept.join(",\n"))),
    );
    let mut context = json!({
        "policy": content_security_policy(kept.is_none()),
        "is_on_site": matches!(trials, Trials::Served { is_on_site: true, .. }),
        "style": STYLE,
        "script": SCRIPT,
        "data": data,
        "version": env!("CARGO_PKG_VERSION"),
        "run": overview(scores),
        "gates": gates(&scores.splits.summary.gates),
        "findings": Vec::from_iter(scores.splits.findings().iter().map(finding)),
        "limits": limits(scores),
        "trials": {"total": number(total), "kept": count_kept.map(number), "flags": Vec::from_iter(FLAGS.iter().filter(|flag| scores.flags.contains(flag.name)))},
    });
    let mut room = MAX_CELLS;
    loop {
        context["scores"] = sections(scores, room);
        let page =
            environment.get_template("page.html").and_then(|page| page.render(Serde(&context)));
        let page = page.expect("the templates fit their context");
        if page.len() < MAX_BYTES || room == 0 {
            return page;
        }
        room /= 2;
    }
}

/// Only the page's own style and script run, and nothing is loaded: a served page may only ask its server for trials.
pub fn content_security_policy(is_served: bool) -> String {
    let [style, script] = [STYLE, SCRIPT].map(hash);
    let connect = if is_served { "; connect-src 'self'" } else { "" };
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; img-src data:; \
         base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'{connect}"
    )
}

pub(super) fn hash(text: &str) -> String {
    BASE64_STANDARD.encode(digest(&SHA256, text.as_bytes()))
}

fn overview(scores: &Scores) -> Value {
    let summary = &scores.splits.summary;
    let scripts = scores.latencies.models().filter(|(_, scripted)| *scripted).count() as u64;
    let (trials, units) =
        (scores.latencies.trials(), summary.rows.iter().map(|row| row.units).sum());
    let counts = [
        (
            scores.latencies.models().count() as u64 - scripts,
            ["model or agent", "models and agents"],
        ),
        (scripts, ["scripted agent", "scripted agents"]),
        // Without controls, the tracks' counts say it all.
        (if trials > units { trials } else { 0 }, ["trial", "trials"]),
    ];
    let counts = counts.into_iter().chain(tracks::all().map(|track| track.size(summary)));
    let counts = counts.filter(|(count, _)| *count > 0);
    json!({
        "title": name(&scores.title),
        "counts": Vec::from_iter(counts.map(|(count, [one, many])| counted(count, one, many))),
        "incomplete": (!summary.is_complete()).then(|| [summary.done, summary.planned].map(number)),
        "only_scripts": scripts > 0 && summary.diagnosis.imported == 0 && scripts == scores.latencies.models().count() as u64,
        "telemetry": summary.telemetry,
        "rules": summary.rules.id(),
    })
}

fn finding(finding: &Finding) -> Value {
    json!({
        "tone": finding.tone,
        "topic": finding.topic,
        "figure": finding.figure,
        "headline": prose(&finding.headline),
        "detail": prose(format!("{} {}", finding.detail, finding.remedy).trim_end()),
        "link": finding.trials.as_ref().map(address),
    })
}

fn sections(scores: &Scores, room: usize) -> Value {
    let lines = room / 4;
    let asked = scores.asked.iter().flat_map(|asked| {
        tracks::all().filter_map(|track| {
            bars(&Vec::from_iter(asked.rows_of(track.track())), &track.measures(), lines)
        })
    });
    let topics = tracks::all().flat_map(|track| track.topics(&scores.splits));
    json!({
        "topics": Vec::from_iter(topics.filter_map(|own| topic(own, room))),
        "asked": Vec::from_iter(asked),
        "costs": costs(scores, lines),
        "tables": tables(&scores.splits.summary, room),
    })
}

/// `None` if it has nothing to show.
fn topic(Topic { id, tab, title, blocks }: Topic, room: usize) -> Option<Value> {
    let lines = room / 4;
    let block = |Block { heading, lead, chart }| {
        let (kind, id, chart) = match chart {
            Chart::Bars { rows, measures } => ("bars", "", json!(bars(&rows, &measures, lines)?)),
            Chart::Heat { id, rows, axes, metrics } => {
                ("heat", id, json!(heat(&rows, axes, metrics, room)?))
            }
            Chart::Abreast { id, down, glossary, views } => {
                ("heat", id, json!(abreast(down, glossary, &views, room)?))
            }
            Chart::Effects(own) => ("effects", "", json!(effects(own, lines)?)),
            Chart::Diagnoses(scores) => ("diagnoses", "", diagnosis::scores(scores, lines)?),
        };
        Some(
            json!({"heading": heading, "lead": sentence(&lead), "kind": kind, "id": id, "chart": chart}),
        )
    };
    let blocks = Vec::from_iter(blocks.into_iter().filter_map(block));
    (!blocks.is_empty()).then(|| json!({"id": id, "tab": tab, "title": title, "blocks": blocks}))
}

/// Each track's own tables, as many as have room.
fn tables(summary: &Summary, mut room: usize) -> Vec<Value> {
    let mut tables = Vec::new();
    for section in tracks::all().flat_map(|track| track.sections(summary, Detail::Full)) {
        for (titles, rows) in section.tables.iter().map(|table| table.grid()) {
            let Some(left) = room.checked_sub(titles.len() * rows.len()) else { continue };
            room = left;
            let rows = rows.iter().map(|row| Vec::from_iter(row.iter().map(|cell| name(cell))));
            let rows = Vec::from_iter(rows);
            tables
                .push(json!({"title": printable(&section.title), "titles": titles, "rows": rows}));
        }
    }
    tables
}
