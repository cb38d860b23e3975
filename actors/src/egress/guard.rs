//! Which addresses the server may be told to call.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    sync::LazyLock,
};

use http_acl::HttpAcl;

/// Whether `address` is one host on the public internet. It is judged by its bytes.
pub fn is_public(address: IpAddr) -> bool {
    static GLOBAL: LazyLock<HttpAcl> =
        LazyLock::new(|| HttpAcl::builder().ip_acl_default(true).build());
    let address = match address {
        IpAddr::V6(address) => match embedded(address) {
            Some(inner) => inner.into(),
            // Only 2000::/3 has been given out.
            None if address.segments()[0] >> 13 != 1 => return false,
            None => address.into(),
        },
        IpAddr::V4(_) => address,
    };
    !address.is_multicast() && !is_retired(address) && GLOBAL.is_ip_allowed(&address).is_allowed()
}

/// Ranges that are marked global, and where no host is: 6to4 relays, ORCHID, 6bone and documentation.
fn is_retired(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => matches!(address.octets(), [192, 88, 99, _]),
        IpAddr::V6(address) => {
            matches!(address.segments(), [0x2001, 0x20..=0x2f, ..] | [0x3ffe | 0x3fff, ..])
        }
    }
}

/// The IPv4 host that a mapped or a NAT64 address stands for.
fn embedded(address: Ipv6Addr) -> Option<Ipv4Addr> {
    let [.., a, b, c, d] = address.octets();
    match address.segments() {
        [0, 0, 0, 0, 0, 0xffff, ..] | [0x64, 0xff9b, 0, 0, 0, 0, ..] | [0x64, 0xff9b, 1, ..] => {
            Some([a, b, c, d].into())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::is_public;

    fn misjudged(addresses: &str, expected: bool) -> Vec<&str> {
        addresses
            .split_whitespace()
            .filter(|text| is_public(text.parse().unwrap()) != expected)
            .collect()
    }

    #[test]
    fn private_reserved_and_multicast_ranges_are_refused_in_any_spelling() {
        let refused = "0.0.0.0 0.255.255.255 10.0.0.1 100.64.0.0 100.127.255.255 127.0.0.1 127.255.0.9
            169.254.0.1 172.16.0.0 172.31.255.255 192.168.1.1 192.0.0.8 192.0.2.1 198.18.0.1
            198.51.100.1 203.0.113.1 224.0.0.1 239.1.1.1 240.0.0.1 255.255.255.255
            :: ::1 0:0:0:0:0:0:0:1 ::8.8.8.8 fc00::1 FDFF::1 fe80::1 febf::1 fec0::1 ff02::1 ff0e::1
            2001:db8::1 2001::1 2002:808:808::1 100::1 ::ffff:127.0.0.1 ::ffff:7f00:1 ::ffff:224.0.0.1
            64:ff9b::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::192.168.0.1 64:ff9b:2::8.8.8.8
            192.88.99.1 ::ffff:192.88.99.1 3fff::1 3ffe::1 2001:20::1 10.255.255.255 127.255.255.255
            169.254.255.255 192.168.0.0 192.168.255.255 198.19.255.255 ::ffff:0:7f00:1 ::127.0.0.1
            ::ffff:0.0.0.0 ::ffff:10.0.0.1 ::ffff:169.254.0.1 64:ff9b::169.254.0.1
            64:ff9b:1:ffff::10.0.0.1 2002:7f00:1:: 2001:2::1 1fff::1 4000::1";
        assert_eq!(misjudged(refused, false), [""; 0]);
    }

    #[test]
    fn the_public_neighbours_of_those_ranges_are_allowed() {
        let allowed =
            "1.0.0.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.1
            169.253.255.255 172.15.255.255 172.32.0.0 192.167.255.255 192.169.0.0 223.255.255.254
            2606:4700::1 2a00:1450::1 ::ffff:8.8.8.8 64:ff9b::8.8.8.8 64:ff9b:1::8.8.8.8
            169.255.0.0 198.17.255.255 198.20.0.0 2001:200::1 2003::1";
        assert_eq!(misjudged(allowed, true), [""; 0]);
    }
}
