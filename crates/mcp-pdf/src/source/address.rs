//! Which hosts and addresses may be fetched from.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::Url;

/// How far a URL's host is trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trust {
    None,
    /// Only at a public address.
    Public,
    /// Named by the user, so at any address.
    Named,
}

/// What the `--allow-url` entries make of a URL. An entry is `*`, a host, `host:port` or a URL.
pub(super) fn trust(allowed: &[String], url: &Url) -> Trust {
    let names = |entry: &String| {
        let entry = entry.split_once("://").map_or(&**entry, |(_, rest)| rest);
        // An unknown scheme has no default port to swallow one that is given.
        let port = Url::parse(&format!("any://{entry}")).ok().and_then(|entry| entry.port());
        Url::parse(&format!("http://{entry}")).is_ok_and(|entry| entry.host() == url.host())
            && port.is_none_or(|port| Some(port) == url.port_or_known_default())
    };
    if !matches!(url.scheme(), "http" | "https") {
        Trust::None
    } else if allowed.iter().filter(|entry| *entry != "*").any(names) {
        Trust::Named
    } else if allowed.iter().any(|entry| entry == "*") {
        Trust::Public
    } else {
        Trust::None
    }
}

/// Whether an address is on the public internet, by IANA's special-purpose registries.
pub(super) fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let special = matches!(
        address.octets(),
        [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
    );
    let local = address.is_private() || address.is_loopback() || address.is_link_local();
    !(special || local || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // NAT64 and 6to4 carry an IPv4 address.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)))
        }
        [0x2001, 0..0x200 | 0xdb8, ..] => false,
        [first, ..] => (0x2000..0x3fff).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_addresses_of_the_open_internet_are_public() {
        let public = |address: &str| is_public(address.parse().unwrap());
        let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.168.1.1 \
                       198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fd00::1 fe80::1 ff02::1 \
                       ::ffff:10.0.0.1 64:ff9b::7f00:1 2002:a00:1:: 2001::1";
        assert_eq!(private.split(' ').find(|address| public(address)), None);
        assert!(
            ["93.184.215.14", "100.128.0.1", "2606:4700::1", "::ffff:8.8.8.8"]
                .into_iter()
                .all(public)
        );
    }

    #[test]
    fn a_host_is_named_only_exactly() {
        let trust = |entry: &str, url: &str| trust(&[entry.into()], &url.parse().unwrap());
        assert_eq!(trust("Example.org", "https://example.org/a.pdf"), Trust::Named);
        assert_eq!(trust("https://example.org/", "https://example.org/a.pdf"), Trust::Named);
        assert_eq!(trust("example.org:443", "https://example.org/a.pdf"), Trust::Named);
        assert_eq!(trust("example.org:80", "http://example.org:81/a.pdf"), Trust::None);
        assert_eq!(trust("example.org", "https://example.org.example.com/"), Trust::None);
        assert_eq!(trust("example.org", "https://example.org@example.com/"), Trust::None);
        assert_eq!(trust("*", "https://example.com/"), Trust::Public);
        assert_eq!(trust("*", "ftp://example.com/"), Trust::None);
    }
}
