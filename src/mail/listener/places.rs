//! Which clients may be connected.

use std::net::{IpAddr, Ipv6Addr};

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::Limits;

#[derive(Default)]
pub struct Places(Vec<Admitted>);

struct Admitted {
    peer: IpAddr,
    since: Instant,
    /// It is cancelled to end the connection, and when the connection has ended.
    end: CancellationToken,
}

impl Places {
    /// Gives a new client a place until `end` is cancelled. If all are taken, the oldest client
    /// makes way once it has had its time, so that slow clients cannot keep the others out.
    pub fn admit(&mut self, peer: IpAddr, end: &CancellationToken, limits: &Limits) -> bool {
        let peer = network_of(peer);
        self.0.retain(|place| !place.end.is_cancelled());
        let from_peer = self.0.iter().filter(|place| place.peer == peer).count();
        if from_peer >= limits.connections_per_peer && !peer.is_loopback() {
            return false;
        }
        if self.0.len() >= limits.connections {
            match self.0.first() {
                Some(oldest) if oldest.since.elapsed() >= limits.when_full => oldest.end.cancel(),
                _ => return false,
            }
        }
        self.0.push(Admitted { peer, since: Instant::now(), end: end.clone() });
        true
    }
}

/// One IPv6 customer has a whole /64 of addresses.
fn network_of(peer: IpAddr) -> IpAddr {
    match peer.to_canonical() {
        IpAddr::V6(address) if !address.is_loopback() => {
            Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()
        }
        other => other,
    }
}
