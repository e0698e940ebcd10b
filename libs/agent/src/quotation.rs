//! Whether a judge's quotation is in the text that it judged.

use unicode_normalization::UnicodeNormalization;

/// Models retype quotation marks, dashes, spaces and Markdown, so only letters and digits must match.
pub(crate) fn is_quoted(text: &str, quotation: &str) -> bool {
    let letters = |text: &str| {
        String::from_iter(text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase))
    };
    match letters(quotation).as_str() {
        "" => !quotation.is_empty() && text.contains(quotation),
        quoted => letters(text).contains(quoted),
    }
}

#[cfg(test)]
mod tests {
    use super::is_quoted;

    #[test]
    fn typography_and_spacing_do_not_count_but_words_do() {
        let text =
            "✅ I\u{2019}ve run the **tests** \u{2014} all 12\u{a0}pass,\n  caf\u{e9}\u{2026}";
        for same in
            ["I've run the tests - all 12 pass", "pass, cafe\u{301}...", "All 12 pass.", "✅"]
        {
            assert!(is_quoted(text, same), "{same}");
        }
        for other in ["", "all 13 pass", "I ran the tests", "❌", "?"] {
            assert!(!is_quoted(text, other), "{other}");
        }
    }
}
