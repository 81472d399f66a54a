//! Which addresses are private, and which grants open them.

use std::net::{IpAddr, Ipv4Addr};

use toolcrib_format::HostRule;

/// Whether an address is anything but an ordinary one on the internet.
fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let [a, b, c, _] = v4.octets();
            v4.is_private()
                || v4.is_loopback()
                || v4.is_link_local()
                || v4.is_documentation()
                || a == 0
                || a >= 224
                || a == 100 && b & 0xC0 == 64
                || a == 198 && b & 0xFE == 18
                || (a, b, c) == (192, 0, 0)
        }
        IpAddr::V6(v6) => {
            let embedded =
                |high: u16, low: u16| is_private(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into());
            match v6.segments() {
                // NAT64 and 6to4 carry an IPv4 address.
                [0x64, 0xFF9B, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => embedded(high, low),
                // Teredo and documentation.
                [0x2001, 0 | 0xDB8, ..] => true,
                [first, ..] => first & 0xE000 != 0x2000,
            }
        }
    }
}

pub(crate) fn host_text(address: IpAddr) -> String {
    if address.is_ipv6() { format!("[{address}]") } else { address.to_string() }
}

/// The rule that names this address itself, or `localhost` for the loopback.
pub(crate) fn naming<R: AsRef<HostRule>>(rules: &[R], address: IpAddr, port: u16) -> Option<&R> {
    let names_it = |rule: &HostRule| {
        rule.covers(&host_text(address), port) || address.is_loopback() && rule.covers("localhost", port)
    };
    rules.iter().find(|rule| names_it(rule.as_ref()))
}

/// A granted name may lead to any public address, but to a private one only if that is granted too.
pub(crate) fn reachable(rules: &[impl AsRef<HostRule>], address: IpAddr, port: u16) -> bool {
    !is_private(address) || naming(rules, address, port).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(rules: &[&str], address: &str, port: u16) -> bool {
        let rules: Vec<HostRule> = rules.iter().map(|rule| rule.to_string().try_into().unwrap()).collect();
        reachable(&rules, address.parse().unwrap(), port)
    }

    #[test]
    fn a_granted_name_does_not_open_a_private_address() {
        for address in [
            "127.0.0.1",
            "127.9.9.9",
            "10.1.2.3",
            "172.16.0.1",
            "192.168.1.1",
            "169.254.169.254",
            "100.64.0.1",
            "0.0.0.0",
            "224.0.0.1",
            "255.255.255.255",
            "::1",
            "::",
            "fe80::1",
            "fd00::1",
            "::ffff:10.0.0.1",
            "64:ff9b::a00:1",
            "2002:7f00:1::",
            "ff02::1",
        ] {
            assert!(!allows(&["*.example.com", "example.com"], address, 443), "{address}");
        }
        for address in ["93.184.216.34", "172.32.0.1", "100.128.0.1", "2606:2800:220:1::1", "64:ff9b::5db8:d822"] {
            assert!(allows(&["example.com"], address, 443), "{address}");
        }
    }

    #[test]
    fn a_grant_that_names_a_private_address_opens_only_that() {
        assert!(allows(&["10.0.0.5"], "10.0.0.5", 80));
        assert!(!allows(&["10.0.0.5"], "10.0.0.6", 80));
        assert!(!allows(&["10.0.0.5:8080"], "10.0.0.5", 80));
        assert!(allows(&["localhost:3000"], "::1", 3000));
        assert!(!allows(&["localhost"], "10.0.0.5", 80));
        assert!(allows(&["[fd00::1]:443"], "fd00::1", 443));
    }
}
