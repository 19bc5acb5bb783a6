//! Takes mail for the moderator by SMTP or LMTP, whichever the client greets it with.

mod command;
mod places;
mod session;
mod wire;

use std::{sync::Arc, time::Duration};

use places::Places;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{Inbox, MAX_MAIL_BYTES, memory::MailMemory};

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub mail_bytes: usize,
    pub connections: usize,
    /// From one address, unless that is this machine.
    pub connections_per_peer: usize,
    /// For a client to keep its connection while all are taken and another client wants one.
    pub when_full: Duration,
    /// For a client to send its next line.
    pub idle: Duration,
    /// For a client to send a whole mail.
    pub per_mail: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            mail_bytes: MAX_MAIL_BYTES,
            connections: 256,
            connections_per_peer: 32,
            when_full: Duration::from_secs(10),
            idle: Duration::from_secs(120),
            per_mail: Duration::from_secs(600),
        }
    }
}

pub struct Listener<I> {
    inbox: Arc<I>,
    /// The name that it greets clients with.
    name: String,
    tls: Option<TlsAcceptor>,
    limits: Limits,
    memory: MailMemory,
}

impl<I: Inbox> Listener<I> {
    pub fn new(inbox: Arc<I>, name: &str, tls: Option<TlsAcceptor>, limits: Limits) -> Self {
        Self { inbox, name: name.into(), tls, limits, memory: MailMemory::default() }
    }

    /// Has it hold mail in memory that another way in uses too.
    pub fn sharing(self, memory: MailMemory) -> Self {
        Self { memory, ..self }
    }

    /// Serves until `stop`, and then lets the mails that are being handled finish.
    pub async fn serve(self, socket: TcpListener, stop: CancellationToken) {
        let listener = Arc::new(self);
        let (sessions, mut places) = (TaskTracker::new(), Places::default());
        while let Some(accepted) = stop.run_until_cancelled(socket.accept()).await {
            let Ok((stream, peer)) = accepted else {
                // Most likely out of file descriptors, which closing connections will give back.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let end = stop.child_token();
            if !places.admit(peer.ip(), &end, &listener.limits) {
                let busy = b"421 4.3.2 Too many connections; try again later\r\n";
                let _ =
                    stream.into_std().map(|mut stream| std::io::Write::write(&mut stream, busy));
                continue;
            }
            let _ = stream.set_nodelay(true);
            let listener = listener.clone();
            sessions.spawn(async move {
                let _gives_up_its_place = end.clone().drop_guard();
                if let Err(error) = session::run(&listener, Box::new(stream), end).await {
                    tracing::debug!(%error, "a mail client's connection ended early");
                }
            });
        }
        sessions.close();
        sessions.wait().await;
    }
}
