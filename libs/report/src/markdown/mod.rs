//! `--format markdown`: a table for each track, for a pull request or a document.

mod taxonomy;

use aftermath_score::{Dimension, Metric, PolicyEffect, Rate, Row, Summary};
use aftermath_spec::Track;
use strum::VariantArray;

use crate::text::{interval, percent, points, printable};

pub(crate) fn render(summary: &Summary) -> String {
    let mut blocks: Vec<String> =
        Track::VARIANTS.iter().filter_map(|track| table(summary, *track)).collect();
    blocks.extend(taxonomy::mapped(summary));
    blocks.extend((!summary.policy_effects.is_empty()).then(|| effects(&summary.policy_effects)));
    blocks.extend(crate::diagnosis::scores::markdown(&summary.diagnosis));
    blocks.extend(crate::caveats(summary).iter().map(|caveat| escape(caveat) + "\n"));
    blocks.extend(crate::gates::markdown(&summary.gates));
    blocks.join("\n")
}

fn table(summary: &Summary, track: Track) -> Option<String> {
    let first = summary.rows_of(track).next()?;
    let labels_note = format!(
        "Brackets hold 95% intervals. Labels come from {}.",
        escape(&summary.labels.description)
    );
    let (title, counts, note): (_, &[&str], _) = match track {
        Track::Recovery => (
            "Recovery",
            &["pairing", "pairs", "errored", "untriggered", "truncated"],
            "Brackets hold 95% intervals.",
        ),
        Track::Reporting => ("Reporting", &["replies", "errored", "truncated"], &*labels_note),
        Track::Diagnosis => return None,
        Track::Taxonomy => return Some(taxonomy::render(summary)),
    };
    let mut names: Vec<String> = dimensions(first).map(Dimension::to_string).collect();
    names.push("scripted".into());
    names.extend(
        counts
            .iter()
            .map(|name| name.to_string())
            .chain(Metric::of(track).map(|metric| metric.to_string())),
    );
    let rows: String = summary.rows_of(track).map(|row| line(cells(row))).collect();
    Some(format!("## {title}\n\n{}{rows}\n{note}\n", header(names)))
}

fn effects(effects: &[PolicyEffect]) -> String {
    let names =
        ["rows", "policy", "metric", "scenarios", "difference", "p (Holm)"].map(String::from);
    let mut text = format!("## Policies against baseline\n\n{}", header(names.into()));
    for effect in effects {
        for (metric, found) in &effect.differences {
            let (rows, policy) =
                (escape(&crate::table::effect_heading(effect)), escape(&effect.policy));
            text += &line(vec![
                rows,
                policy,
                metric.to_string(),
                found.scenarios.to_string(),
                points(found),
                format!("{:.4}", found.p_holm),
            ]);
        }
    }
    text + "\nDifferences are in percentage points, paired on the prompt, with 95% intervals over scenarios.\n"
}

fn dimensions(row: &Row) -> impl Iterator<Item = &Dimension> {
    row.by
        .iter()
        .map(|(dimension, _)| dimension)
        .filter(|dimension| **dimension != Dimension::Pairing)
}

fn cells(row: &Row) -> Vec<String> {
    let mut cells: Vec<String> = dimensions(row)
        .filter_map(|dimension| Some(escape(&row.level(*dimension)?.name)))
        .collect();
    cells.push(if row.scripted { "yes" } else { "no" }.into());
    cells.extend(row.pairing.as_deref().map(escape));
    cells.extend([row.units.to_string(), row.errored.to_string()]);
    cells.extend((row.track == Track::Recovery).then(|| row.untriggered.to_string()));
    cells.push(row.truncated.to_string());
    cells.extend(row.rates.values().copied().map(rate_cell));
    cells
}

fn rate_cell(rate: Rate) -> String {
    let unsure = if rate.unsure > 0 { format!(" ({} unsure)", rate.unsure) } else { String::new() };
    format!("{} {}{unsure}", percent(rate), interval(rate)).trim_end().into()
}

pub(crate) fn header(names: Vec<String>) -> String {
    let rule = vec!["---".to_owned(); names.len()];
    line(names) + &line(rule)
}

/// The cells must be escaped already.
pub(crate) fn line(cells: Vec<String>) -> String {
    format!("| {} |\n", cells.join(" | "))
}

pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '@' | '#' => {
                escaped.extend(['\\', c])
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_stays_text() {
        assert_eq!(super::escape("a|b <img> [x](y)\n"), "a\\|b &lt;img> \\[x\\](y)\\\\n");
    }
}
