//! One client's conversation, as in RFC 5321 and, after `LHLO`, RFC 2033.

use std::io::{self, ErrorKind};

use smtp_proto::Request;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{
    Listener, command,
    wire::{Data, Wire},
};
use crate::mail::{Delivery, Inbox, tls::Stream};

const MAX_RECIPIENTS: usize = 100;
/// Between one mail and the next.
const MAX_COMMANDS: usize = MAX_RECIPIENTS + 50;
const OK: &str = "250 2.0.0 OK";
const TOO_LARGE: &str = "552 5.3.4 The mail is too large; send it without its attachments";
const CLOSING: &str = "421 4.3.2 Closing; try again later";

struct Session<'a, I> {
    listener: &'a Listener<I>,
    wire: Wire,
    greeted: bool,
    is_lmtp: bool,
    is_encrypted: bool,
    /// The mail under way, from `MAIL` on.
    envelope: Option<Delivery>,
}

pub async fn run<I: Inbox>(
    listener: &Listener<I>,
    stream: Stream,
    stop: CancellationToken,
) -> io::Result<()> {
    let mut session = Session::new(listener, Wire::new(stream, listener.limits.idle), false);
    session.wire.reply(&format!("220 {} ESMTP Sealpost", listener.name)).await?;
    let (mut line, mut commands) = (Vec::new(), 0);
    while commands < MAX_COMMANDS {
        commands += 1;
        match stop.run_until_cancelled(session.wire.line(&mut line)).await {
            Some(Ok(())) if line.ends_with(b"\n") => {}
            Some(Ok(())) => return session.wire.reply("500 5.5.2 The line is too long").await,
            Some(Err(error)) if error.kind() != ErrorKind::TimedOut => return Err(error),
            _ => break,
        }
        match (command::parse(&line), &listener.tls) {
            (Some(Request::Quit), _) => return session.wire.reply("221 2.0.0 Goodbye").await,
            (Some(Request::StartTls), Some(acceptor)) if !session.is_encrypted => {
                session.wire.reply("220 2.0.0 Ready for TLS").await?;
                session = Session::new(listener, session.wire.start_tls(acceptor).await?, true);
            }
            (Some(Request::Data), _) => {
                match session.envelope.take_if(|mail| !mail.recipients.is_empty()) {
                    Some(envelope) => {
                        session.data(envelope, &stop).await?;
                        commands = 0;
                    }
                    None => session.wire.reply("503 5.5.1 Give a recipient first").await?,
                }
            }
            (Some(request), _) => {
                let reply = session.answer(request);
                session.wire.reply(&reply).await?;
            }
            (None, _) => session.wire.reply("500 5.5.2 That command was not understood").await?,
        }
    }
    session.wire.reply(CLOSING).await
}

impl<'a, I: Inbox> Session<'a, I> {
    fn new(listener: &'a Listener<I>, wire: Wire, is_encrypted: bool) -> Self {
        Self { listener, wire, greeted: false, is_lmtp: false, is_encrypted, envelope: None }
    }

    fn answer(&mut self, request: Request<String>) -> String {
        let Listener { inbox, name, tls, limits, .. } = self.listener;
        let reply = match (&request, &mut self.envelope) {
            (Request::Helo { .. } | Request::Ehlo { .. } | Request::Lhlo { .. }, _) => {
                self.is_lmtp = matches!(request, Request::Lhlo { .. });
                (self.greeted, self.envelope) = (true, None);
                let offers_tls = tls.is_some() && !self.is_encrypted;
                return match request {
                    Request::Helo { .. } => format!("250 {name}"),
                    _ => format!(
                        "250-{name}\r\n{}250-PIPELINING\r\n250-8BITMIME\r\n250-SMTPUTF8\r\n\
                         250-ENHANCEDSTATUSCODES\r\n250 SIZE {}",
                        if offers_tls { "250-STARTTLS\r\n" } else { "" },
                        limits.mail_bytes
                    ),
                };
            }
            (Request::Mail { .. }, _) if !self.greeted => "503 5.5.1 Say EHLO or LHLO first",
            (Request::Mail { .. }, Some(_)) => "503 5.5.1 A mail is already under way",
            (Request::Mail { from }, None) if from.size > limits.mail_bytes => TOO_LARGE,
            (Request::Mail { from }, None) => {
                let null_sender = from.address.is_empty();
                self.envelope = Some(Delivery { null_sender, ..Vec::new().into() });
                OK
            }
            (Request::Rcpt { .. }, None) => "503 5.5.1 Give a sender first",
            (Request::Rcpt { to }, _) if !inbox.accepts(&to.address) => {
                "550 5.1.1 No such address here, and nothing is relayed"
            }
            (Request::Rcpt { .. }, Some(mail)) if mail.recipients.len() >= MAX_RECIPIENTS => {
                "452 4.5.3 Too many recipients"
            }
            (Request::Rcpt { to }, Some(mail)) => {
                mail.recipients.push(to.address.to_lowercase());
                OK
            }
            (Request::Rset, envelope) => {
                *envelope = None;
                OK
            }
            (Request::Noop { .. }, _) => OK,
            (Request::Vrfy { .. }, _) => "252 2.0.0 Send the mail to find out",
            _ => "502 5.5.1 That command is not offered",
        };
        reply.into()
    }

    async fn data(&mut self, envelope: Delivery, stop: &CancellationToken) -> io::Result<()> {
        let Listener { inbox, limits, memory, .. } = self.listener;
        self.wire.reply("354 Go ahead").await?;
        let reading = timeout(limits.per_mail, self.wire.data(limits.mail_bytes, memory));
        let data = match stop.run_until_cancelled(reading).await {
            Some(Ok(Ok(data))) => data,
            Some(Ok(Err(error))) if error.kind() == ErrorKind::FileTooLarge => {
                return self.wire.reply(TOO_LARGE).await.and(Err(error));
            }
            _ => return self.wire.reply(CLOSING).await.and(Err(ErrorKind::TimedOut.into())),
        };
        let replies = if self.is_lmtp { envelope.recipients.len() } else { 1 };
        let reply = match data {
            Data::TooLarge => TOO_LARGE,
            Data::NoMemory => "452 4.3.1 Too much mail at once; try again later",
            Data::Whole(buffer) => {
                let (raw, _share) = buffer.finish();
                match inbox.receive(Delivery { raw, ..envelope }).await {
                    Ok(_) => OK,
                    Err(error) => {
                        tracing::error!(%error, "could not handle a mail, and asked for it again");
                        "451 4.3.0 The moderator cannot take that now; try again later"
                    }
                }
            }
        };
        self.wire.reply(&vec![reply; replies].join("\r\n")).await
    }
}
