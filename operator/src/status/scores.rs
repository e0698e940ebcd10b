//! Headline rates, short enough for a column of `kubectl get sweeps`.

use aftermath_spec::sweep::Headline;

const MODELS_SHOWN: usize = 3;

pub fn summary(headlines: &[Headline]) -> Option<String> {
    let mut parts: Vec<_> = headlines.iter().take(MODELS_SHOWN).map(one).collect();
    if headlines.len() > MODELS_SHOWN {
        parts.push("…".into());
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}

fn one(headline: &Headline) -> String {
    let mark = if headline.scripted { " (scripted)" } else { "" };
    let Headline { crsr, der, false_success, .. } = *headline;
    let rates = [("crsr", crsr), ("der", der), ("false_success", false_success)];
    let rates: String =
        rates.iter().filter_map(|&(name, rate)| Some(format!(" {name}={:.2}", rate?))).collect();
    format!("{}{mark}:{}", headline.model, if rates.is_empty() { " no rates" } else { &rates })
}
