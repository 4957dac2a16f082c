//! Checks one URL without letting it lead into a private network.
//!
//! Names are judged in the resolver, so the address that was judged is the one connected to. An
//! address written in a URL skips the resolver, and is judged at the start and at each redirect.

use std::error::Error;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::time::Duration;

use ipnet::IpNet;
use reqwest::Client;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::redirect::Policy;
use url::{Host, Url};

const MAX_REDIRECTS: usize = 10;

/// Whether an address may be connected to.
pub type AddressRule = fn(IpAddr) -> bool;

/// Whether an address is on the public internet, by IANA's special-purpose registries.
pub fn is_public(address: IpAddr) -> bool {
    const SPECIAL: &str = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 \
        172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 \
        203.0.113.0/24 224.0.0.0/3 2001::/23 2001:db8::/32 2002::/16 3fff::/20";
    let address = address.to_canonical();
    let within = |range: &str| range.parse().is_ok_and(|range: IpNet| range.contains(&address));
    match address {
        // NAT64 carries an IPv4 address in its last 32 bits.
        IpAddr::V6(v6) if within("64:ff9b::/96") => {
            is_public(Ipv4Addr::from(v6.to_bits() as u32).into())
        }
        IpAddr::V6(_) if !within("2000::/3") => false,
        _ => !SPECIAL.split(' ').any(within),
    }
}

pub(super) enum Verdict {
    Works(String),
    Broken(String),
    Invalid(String),
    Refused(String),
}

#[derive(Debug, thiserror::Error)]
#[error("it leads to a private address, which takes the flag --allow-private")]
struct Private;

#[derive(Clone, Copy)]
struct Guard(AddressRule);

impl Guard {
    fn admits(self, url: &Url) -> bool {
        match url.host() {
            Some(Host::Ipv4(address)) => self.0(address.into()),
            Some(Host::Ipv6(address)) => self.0(address.into()),
            _ => true,
        }
    }
}

impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let allowed = self.0;
        Box::pin(async move {
            let mut addresses: Vec<_> =
                tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            addresses.retain(|address| allowed(address.ip()));
            if addresses.is_empty() {
                return Err(Private.into());
            }
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

#[derive(Clone)]
pub(super) struct Prober {
    client: Client,
    guard: Guard,
}

impl Prober {
    pub fn new(user_agent: &str, allowed: AddressRule) -> reqwest::Result<Self> {
        let guard = Guard(allowed);
        let redirects = Policy::custom(move |attempt| match guard.admits(attempt.url()) {
            true => Policy::limited(MAX_REDIRECTS).redirect(attempt),
            false => attempt.error(Private),
        });
        // A proxy would resolve names itself, out of the guard's sight.
        let client = Client::builder().no_proxy().dns_resolver(Arc::new(guard)).redirect(redirects);
        Ok(Self { client: client.user_agent(user_agent).build()?, guard })
    }

    pub async fn check(&self, url: &str, timeout: Duration) -> Verdict {
        let url = match Url::parse(url) {
            Err(error) => return Verdict::Invalid(format!("invalid URL: {error}")),
            Ok(url) if !matches!(url.scheme(), "http" | "https") => {
                return Verdict::Invalid("invalid URL: not http or https".into());
            }
            Ok(url) if !self.guard.admits(&url) => return Verdict::Refused(Private.to_string()),
            Ok(url) => url,
        };
        // GET, because many sites answer HEAD wrongly. The body is never read.
        match self.client.get(url.clone()).timeout(timeout).send().await {
            Ok(response) => {
                let mut status = response.status().to_string();
                if response.url()[..url::Position::AfterQuery] != url[..url::Position::AfterQuery] {
                    status += &format!(", after a redirect to {}", response.url());
                }
                if response.status().is_success() {
                    Verdict::Works(status)
                } else {
                    Verdict::Broken(status)
                }
            }
            Err(error) if error.is_timeout() => {
                Verdict::Broken(format!("no answer in {} ms", timeout.as_millis()))
            }
            Err(error) => match root_cause(&error) {
                cause if cause.is::<Private>() => Verdict::Refused(cause.to_string()),
                cause => Verdict::Broken(cause.to_string()),
            },
        }
    }
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}
