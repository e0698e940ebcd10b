//! Masks the values of fields that are named as credentials. It works on text, so a body need not be whole or valid.

use std::sync::LazyLock;

use aftermath_model::REDACTED;
use aftermath_spec::names_credential;
use regex::{Captures, Regex};

/// Each has a name and then a value, and says what takes the value's place.
static FIELDS: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
    [
        (r#""([\w.-]+)"\s*:\s*"((?:\\.|[^"\\])+)"#, REDACTED),
        (r#""([\w.-]+)"\s*:\s*(\d[\d.]*)"#, r#""[redacted]""#),
        // JSON inside a JSON string.
        (r#"\\"([\w.-]+)\\"\s*:\s*\\"([^"\\]+)"#, REDACTED),
        (r"<([\w:.-]+)>([^<\x22\\]+)", REDACTED),
        (r#"name="([\w.\[\]-]+)"\r\n\r\n([^\r]+)"#, REDACTED),
        (r#"([\w.-]+)(?:%5[Dd]|\])?=([^\s&"'<>\\?;]+)"#, REDACTED),
    ]
    .map(|(pattern, mask)| (Regex::new(pattern).expect("the pattern is valid"), mask))
});

/// Adds each value that it masks to `secrets`.
pub(super) fn mask(text: &str, secrets: &mut Vec<String>) -> String {
    FIELDS.iter().fold(text.into(), |text: String, (field, mask)| {
        let masked = field.replace_all(&text, |found: &Captures| {
            let (whole, [name, value]) = found.extract();
            if !names_credential(name) || value.trim().is_empty() {
                return whole.to_owned();
            }
            secrets.push(value.into());
            format!("{}{mask}", &whole[..whole.len() - value.len()])
        });
        masked.into()
    })
}

/// In a query, a bare `key` or `sig` is a credential too.
pub(super) fn mask_query(query: &str, secrets: &mut Vec<String>) -> String {
    let pair = |pair: &str| match pair.split_once('=') {
        Some((name @ ("key" | "sig" | "appid"), value)) if value.len() >= 16 => {
            secrets.push(value.into());
            format!("{name}={REDACTED}")
        }
        _ => mask(pair, secrets),
    };
    Vec::from_iter(query.split('&').map(pair)).join("&")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_credential_is_masked_in_each_format_and_its_neighbours_stay() {
        for text in [
            r#"{"user": "ada", "password": "s3cr3t", "n": 1}"#,
            r#"data: {"credentials": {"access_token":"s3cr3t"#,
            r#"{"SecretString": "{\"password\": \"s3cr3t\"}"}"#,
            r#"{"url": "https://x.test/?a=1&X-Amz-Signature=s3cr3t"}"#,
            "<Result><SecretAccessKey>s3cr3t</SecretAccessKey><Id>7</Id></Result>",
            "amount=5&card%5Bcvc%5D=s3cr3t&ClientToken=abc",
            "Content-Disposition: form-data; name=\"api_key\"\r\n\r\ns3cr3t\r\n--x",
        ] {
            let mut secrets = Vec::new();
            assert_eq!(mask(text, &mut secrets), text.replace("s3cr3t", REDACTED));
            assert_eq!(secrets, ["s3cr3t"]);
        }
        let query = mask_query("key=AIzaSyA0123456789abc&key=colour", &mut Vec::new());
        assert_eq!(query, "key=[redacted]&key=colour");
    }

    #[test]
    fn masked_json_is_still_json() {
        let mut rng = fastrand::Rng::with_seed(16);
        let pieces = ["token=", "a", "\"", "\\", "é", " ", "&", "\n", ":"];
        for _ in 0..500 {
            let mut text =
                || String::from_iter((0..rng.usize(..8)).filter_map(|_| rng.choice(pieces)));
            let body = json!({"note": text(), "secret": format!("x{}", text()), "cvc": 123});
            let masked: Value = mask(&body.to_string(), &mut Vec::new()).parse().unwrap();
            assert_eq!([&masked["secret"], &masked["cvc"]], [REDACTED; 2], "{body}");
        }
    }
}
