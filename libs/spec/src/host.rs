//! Host names.

use std::net::IpAddr;

/// `host` is as in a URL, so an IPv6 address may be in brackets.
pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
