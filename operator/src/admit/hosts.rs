//! The annotation by which a Secret's owner says where it may be sent.

use url::{Position, Url};

pub const ANNOTATION: &str = "aftermath.dev/allowed-hosts";

/// Whether any entry of the comma-separated `list` covers `url`.
///
/// An entry is `[http://]HOST[:PORT]`, and `*.` before the host stands for its subdomains. Without `http://`, it
/// allows only HTTPS.
pub fn allows(list: &str, url: &Url) -> bool {
    list.split(',').any(|entry| covers(&entry.trim().to_ascii_lowercase(), url))
}

/// The narrowest entry that covers `url`.
pub fn entry_for(url: &Url) -> String {
    let start = if url.scheme() == "https" { Position::BeforeHost } else { Position::BeforeScheme };
    url[start..Position::AfterPort].into()
}

fn covers(entry: &str, url: &Url) -> bool {
    let (Some(host), Some(port)) = (url.host_str(), url.port_or_known_default()) else {
        return false;
    };
    let (scheme, place) = entry.split_once("://").unwrap_or(("https", entry));
    let place = place.trim_end_matches('/');
    // Any other port stays in the pattern, which then matches no host.
    let pattern = place.strip_suffix(&format!(":{port}")).unwrap_or(place);
    let host_matches = match pattern.strip_prefix("*.") {
        Some(domain) => url.domain().is_some_and(|name| name.ends_with(&format!(".{domain}"))),
        None => pattern == host,
    };
    host_matches && (url.scheme() == scheme || (url.scheme(), scheme) == ("https", "http"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_covers_its_host_and_no_look_alike() {
        for (list, url, expected) in [
            ("api.example.com", "https://api.example.com/v1", true),
            ("other.test, API.example.com", "https://api.EXAMPLE.com:8443", true),
            ("api.example.com", "http://api.example.com", false),
            ("api.example.com", "https://api.example.com.evil.test", false),
            ("api.example.com", "https://evil.test/api.example.com", false),
            ("api.example.com", "https://evil.test\\@api.example.com", false),
            ("example.com", "https://api.example.com", false),
            ("*.example.com", "https://a.b.example.com", true),
            ("*.example.com", "https://example.com", false),
            ("*.example.com", "https://evilexample.com", false),
            ("*.0.1", "https://10.0.0.1", false),
            ("api.example.com:443", "https://api.example.com", true),
            ("http://llm:8000", "http://llm:8000/v1", true),
            ("http://llm:8000", "http://llm:8001/v1", false),
            ("http://[fd00::1]", "http://[fd00::1]:8000", true),
            ("*", "https://api.example.com", false),
            ("", "https://api.example.com", false),
        ] {
            let url = Url::parse(url).unwrap();
            assert_eq!(allows(list, &url), expected, "`{list}` and {url}");
            assert!(allows(&entry_for(&url), &url), "the remedy for {url}");
        }
    }
}
