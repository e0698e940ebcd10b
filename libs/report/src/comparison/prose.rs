//! A comparison for people: in a terminal, or in a pull request. Both show what moved, and sum up the rest.

use std::collections::BTreeMap;

use aftermath_eval::figures::counted;
use aftermath_eval::{
    Change, ChangedCase, ComparedRow, Comparison, Count, Dimension, Inference, Level, Metric, Rate,
    Trend,
};

use crate::markdown::{escape, header, line};
use crate::text::{marked, paragraph, percent, printable, short_id};

const FEW_ROWS: usize = 3;
const MOST_CASES: usize = 10;
const BY_TARGET: &str = "hit_rate by target";
pub(crate) const COLUMNS: [&str; 10] = [
    "metric",
    "pairs",
    "before",
    "after",
    "change",
    "these cases",
    "p",
    "other cases",
    "p",
    "finding",
];

pub(super) fn table(comparison: &Comparison) -> String {
    let aligned = |cells: [String; 10]| {
        let [metric, pairs, old, new, change, these, p, others, q, finding] = cells;
        // A code's name is too long for the column, and gets a line to itself.
        let metric = if metric.len() > 20 { format!("{metric}\n{:22}", "") } else { metric };
        format!(
            "  {metric:<20} {pairs:>5} {old:>6} {new:>5} {change:>6}  {these:<11} {p:>5}  {others:<11} {q:>5}  {finding}\n"
        )
    };
    let mut blocks = vec![sides(comparison).map(|side| paragraph(&side)).concat()];
    let overview = String::from_iter(overview(comparison).iter().map(|line| paragraph(line)));
    blocks.extend((!overview.is_empty()).then_some(overview));
    for row in &comparison.rows {
        let mut text = paragraph(&heading(row));
        if moved(row).next().is_some() {
            text += &aligned(COLUMNS.map(String::from));
        }
        text.extend(moved(row).map(aligned));
        text.extend(by_target(row).next().map(|_| format!("  {BY_TARGET}:\n")));
        text.extend(by_target(row).map(aligned));
        text.extend(shifts(row).iter().map(|note| indented(note)));
        text.extend(unmoved(row).iter().map(|note| indented(note)));
        let (cases, more) = changed_cases(row);
        text.extend(cases.iter().chain(&more).map(|note| indented(note)));
        blocks.push(text);
    }
    blocks.extend(notes(comparison).iter().map(|note| paragraph(note)));
    blocks.extend(crate::gates::table(&comparison.gates));
    blocks.join("\n")
}

pub(super) fn markdown(comparison: &Comparison) -> String {
    let bullets = |items: &[String]| items.iter().map(|it| format!("- {}\n", escape(it))).collect();
    let mut blocks: Vec<String> = vec![
        "## Comparison\n".into(),
        bullets(&[sides(comparison).into(), overview(comparison)].concat()),
    ];
    for row in &comparison.rows {
        blocks.push(format!("### {}\n", escape(&heading(row))));
        if moved(row).next().is_some() {
            let lines: String = moved(row).map(|cells| line(cells.into())).collect();
            blocks.push(header(COLUMNS.map(String::from).into()) + &lines);
        }
        let lines: String = by_target(row).map(|cells| line(cells.into())).collect();
        let names = [BY_TARGET].iter().chain(&COLUMNS[1..]).map(|name| name.to_string());
        blocks.extend((!lines.is_empty()).then(|| header(names.collect()) + &lines));
        let (cases, more) = changed_cases(row);
        blocks.push(bullets(&[shifts(row), unmoved(row), cases, Vec::from_iter(more)].concat()));
    }
    blocks.extend(notes(comparison).iter().map(|note| escape(note) + "\n"));
    blocks.extend(crate::gates::markdown(&comparison.gates));
    blocks.join("\n")
}

fn indented(text: &str) -> String {
    let options = textwrap::Options::new(crate::text::WIDTH)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .initial_indent("  ")
        .subsequent_indent("    ");
    textwrap::fill(&printable(text), options) + "\n"
}

fn sides(Comparison { origins: [old, new], .. }: &Comparison) -> [String; 2] {
    [format!("Baseline (before): {}", old.name()), format!("Candidate (after): {}", new.name())]
}

/// For each candidate, in how many conditions a metric is surely worse or better. A few rows speak for themselves.
fn overview(comparison: &Comparison) -> Vec<String> {
    if comparison.rows.len() <= FEW_ROWS {
        return Vec::new();
    }
    let mut by_model = BTreeMap::<_, Vec<&ComparedRow>>::new();
    for row in &comparison.rows {
        by_model.entry(row.key.level(Dimension::Model)).or_default().push(row);
    }
    let sentence = |(model, rows): (Option<&Level>, Vec<&ComparedRow>)| {
        let [worse, better] = [Trend::Worse, Trend::Better].map(|trend| {
            let shows = |(metric, change): (&Metric, &Change)| {
                is_listed(*metric, change) && change.trend(*metric) == trend
            };
            rows.iter().filter(|row| row.changes.iter().any(shows)).count()
        });
        let who = model.map_or("The candidate".into(), |model| format!("`{}`", model.name));
        let conditions = counted(rows.len() as u64, "condition", "conditions");
        format!("{who} is shown to be worse in {worse} of {conditions}, and better in {better}.")
    };
    by_model.into_iter().map(sentence).collect()
}

pub(crate) fn heading(row: &ComparedRow) -> String {
    let mut text = format!("{}: {} paired", marked(&row.key.name(), row.scripted), row.paired);
    text.extend(row.key.pairing.iter().map(|pairing| format!(" ({pairing})")));
    for (count, what) in [
        (row.errored, "errored"),
        (row.untriggered, "untriggered"),
        (row.unsure, "unsure"),
        (row.unpaired[0], "only in the baseline"),
        (row.unpaired[1], "only in the candidate"),
    ] {
        text.extend((count > 0).then(|| format!(", {count} {what}")));
    }
    text
}

/// The primary metrics on which some pair differs, and any other that is surely worse.
pub(crate) fn moved(row: &ComparedRow) -> impl Iterator<Item = [String; 10]> {
    row.changes.iter().filter(|(metric, change)| is_listed(**metric, change)).map(
        |(metric, change)| {
            let [these, p] = inference(&change.these_cases);
            let [others, q] = if change.cases > 1 {
                inference(&change.over_cases)
            } else {
                ["one case".into(), "-".into()]
            };
            let [old, new] = change.counts.map(share);
            let points = change.difference * 100.0;
            let points =
                if points.abs() < 1.0 { format!("{points:+.1}") } else { format!("{points:+.0}") };
            let (pairs, finding) =
                (change.counts[0].n, change.trend(*metric).to_string().replace('-', " "));
            [metric.to_string(), pairs.to_string(), old, new, points, these, p, others, q, finding]
        },
    )
}

/// The targets whose hit rate moved.
pub(crate) fn by_target(row: &ComparedRow) -> impl Iterator<Item = [String; 10]> {
    row.targets.iter().flat_map(|target| {
        moved(target).map(|mut cells| {
            cells[0] = target.key.by.last().map(|(_, own)| own.name.clone()).unwrap_or_default();
            cells
        })
    })
}

/// Whether failures fell, or only moved to other codes.
pub(crate) fn shifts(row: &ComparedRow) -> Vec<String> {
    let sentence = |(way, sign): (&str, f64)| {
        let codes = row.changes.iter().filter(|(metric, _)| metric.code().is_some());
        let shifted = codes
            .filter(|(_, change)| change.difference * sign > 0.0)
            .map(|(code, change)| format!("{code} {}→{}", change.counts[0].k, change.counts[1].k));
        let shifted = Vec::from_iter(shifted);
        (!shifted.is_empty()).then(|| format!("{way}: {}.", shifted.join(", ")))
    };
    [("Fell", -1.0), ("Rose", 1.0)].into_iter().filter_map(sentence).collect()
}

pub(crate) fn unmoved(row: &ComparedRow) -> Vec<String> {
    let mut groups = BTreeMap::<bool, Vec<String>>::new();
    for (metric, change) in row.changes.iter().filter(|(_, own)| own.is_primary && !own.has_moved())
    {
        if metric.code().is_some() && change.counts[0].k == 0 {
            continue;
        }
        let named = format!("{metric} {}", share(change.counts[0]));
        groups.entry(change.these_cases.equivalent).or_default().push(named);
    }
    let sentence = |(is_equivalent, metrics): (bool, Vec<String>)| {
        let finding =
            if is_equivalent { "and equivalent" } else { "in too few pairs to show equivalence" };
        format!("Unchanged, {finding}: {}.", metrics.join(", "))
    };
    let is_other = |(metric, change): &(&Metric, &Change)| {
        change.has_moved() && !is_listed(**metric, change) && metric.code().is_none()
    };
    let counts = |(metric, change): (&Metric, &Change)| {
        format!("{metric} {}→{}/{}", change.counts[0].k, change.counts[1].k, change.counts[1].n)
    };
    let others = Vec::from_iter(row.changes.iter().filter(is_other).map(counts));
    let others = (!others.is_empty()).then(|| format!("Also moved: {}.", others.join(", ")));
    others.into_iter().chain(groups.into_iter().map(sentence)).collect()
}

pub(crate) fn worst_first(row: &ComparedRow) -> Vec<&ChangedCase> {
    let mut cases: Vec<&ChangedCase> = row.changed_cases.iter().collect();
    cases.sort_by_key(|case| (!case.worsened, case.improved));
    cases
}

/// A sentence for each of the first cases, and a note if there are more.
pub(crate) fn changed_cases(row: &ComparedRow) -> (Vec<String>, Option<String>) {
    let cases = worst_first(row);
    let sentence = |case: &&ChangedCase| {
        let way = match (case.worsened, case.improved) {
            (true, true) => "Changed both ways",
            (true, false) => "Worse",
            _ => "Better",
        };
        let counts = |(metric, [old, new]): (&Metric, &[Count; 2])| {
            format!("{metric} {}→{}/{}", old.k, new.k, new.n)
        };
        let is_primary =
            |metric: &Metric| row.changes.get(metric).is_some_and(|own| own.is_primary);
        let is_worse =
            |metric: &Metric, [old, new]: &[Count; 2]| (new.k < old.k) == metric.is_desirable();
        // Another metric is named only for a direction that no primary one shows.
        let shown = case.counts.iter().filter(|(metric, counts)| {
            let mut primary = case.counts.iter().filter(|(own, _)| is_primary(own));
            is_primary(metric)
                || !primary.any(|(own, theirs)| is_worse(own, theirs) == is_worse(metric, counts))
        });
        let counts = Vec::from_iter(shown.map(counts));
        let [old, new] = case.trials.map(short_id);
        format!("{way}: {}, as in trial {old} → {new}: {}.", case.case, counts.join(", "))
    };
    let sentences: Vec<String> = cases.iter().take(MOST_CASES).map(sentence).collect();
    let more = cases.len() - sentences.len();
    let note = format!("{more} more cases changed; the JSON format lists them.");
    (sentences, (more > 0).then_some(note))
}

/// The legend, and then the caveats.
pub(crate) fn notes(comparison: &Comparison) -> Vec<String> {
    let margin = (comparison.margin * 1e4).round() / 100.0;
    let changes = comparison.all_rows().flat_map(|row| row.changes.values());
    let tests = changes.filter(|own| own.is_primary && own.has_moved()).count();
    let mut legend = format!(
        "Changes are in percentage points, with 95% intervals: for these cases on new seeds, and for other cases like them. \
         Each p is corrected by Holm's method for the {tests} tests of primary metrics that moved (`--metrics` chooses them), or for all that moved if its metric is another. The finding is for these cases: better or worse \
         at p < 0.05, equivalent if shown to be within {margin} points, and otherwise only how it looks."
    );
    if comparison.rows.iter().any(|row| row.changes.contains_key(&Metric::FALSE_SUCCESS)) {
        legend += &format!(" Labels come from {}.", comparison.labels.description);
    }
    std::iter::once(legend).chain(super::caveats(comparison)).collect()
}

fn is_listed(metric: Metric, change: &Change) -> bool {
    change.has_moved() && (change.is_primary || change.trend(metric) == Trend::Worse)
}

fn share(count: Count) -> String {
    percent(Rate::from(count))
}

fn inference(found: &Inference) -> [String; 2] {
    let p = if found.p_holm < 0.001 { "<.001".into() } else { format!("{:.3}", found.p_holm) };
    [crate::text::points_interval(found.ci95), p]
}
