//! Signing in to an IMAP server, and running one command at a time within a time limit.

use std::{fmt::Display, io, time::Duration};

use async_imap::{
    Client,
    error::Error,
    imap_proto::{Response, Status},
    types::UnsolicitedResponse,
};
use tokio::{net::TcpStream, time::timeout};

use crate::mail::{
    Security, ServerUrl,
    tls::{self, Stream},
};

/// Which step failed, and what the server or the network said.
#[derive(Debug, thiserror::Error)]
#[error("the mailbox {0}")]
pub struct ImapError(pub(super) String);

pub struct ImapSession {
    inner: async_imap::Session<Stream>,
    patience: Duration,
    /// Whether a command was left unanswered, so that no other can follow it.
    pub is_broken: bool,
}

async fn step<T, E: Display>(
    patience: Duration,
    failure: &str,
    doing: impl Future<Output = Result<T, E>>,
) -> Result<T, ImapError> {
    match timeout(patience, doing).await {
        Ok(result) => result.map_err(|error| ImapError(format!("{failure}: {error}"))),
        Err(_) => Err(ImapError(format!("{failure}: it stopped answering"))),
    }
}

/// The library quotes an answer that it cannot parse, and that may be a player's mail.
fn without_quote(error: Error) -> Error {
    match error {
        Error::Io(error) if error.kind() == io::ErrorKind::Other => {
            io::Error::other("its answer could not be read").into()
        }
        other => other,
    }
}

impl ImapSession {
    pub async fn open(url: &ServerUrl, patience: Duration) -> Result<Self, ImapError> {
        let unreachable = format!("at {url} could not be reached");
        let no_tls = format!("at {url} could not set up TLS");
        let socket =
            step(patience, &unreachable, TcpStream::connect((&*url.host, url.port))).await?;
        let _ = socket.set_nodelay(true);
        let mut stream: Stream = Box::new(socket);
        if url.security == Security::Tls {
            stream = step(patience, &no_tls, tls::connect(&url.host, stream)).await?;
        }
        let mut client = Client::new(stream);
        step(patience, &unreachable, client.read_response()).await?;
        if url.security == Security::StartTls {
            step(patience, &no_tls, client.run_command_and_check_ok("STARTTLS", None)).await?;
            let stream =
                step(patience, &no_tls, tls::connect(&url.host, client.into_inner())).await?;
            client = Client::new(stream);
        }
        let (user, password) = url.login.clone().unwrap_or_default();
        let login = async { client.login(user, password).await.map_err(|(error, _)| error) };
        let inner = step(patience, "refused the user and password", login).await?;
        Ok(Self { inner, patience, is_broken: false })
    }

    /// Runs a command, and shows each untagged response to `hear`. It succeeds only if the server
    /// ends it with `OK`. The library's own methods take a `NO`, or a closed connection, for an
    /// empty result.
    ///
    /// A command that ends in a literal has that on its second line.
    pub async fn run(
        &mut self,
        command: &str,
        failure: &str,
        mut hear: impl FnMut(&Response),
    ) -> Result<(), ImapError> {
        let (first_line, literal) = command.split_once("\r\n").unwrap_or((command, ""));
        self.is_broken = true;
        let running = async {
            let id = self.inner.run_command(first_line).await?;
            loop {
                let response = self.inner.read_response().await?.ok_or(Error::ConnectionLost)?;
                match response.parsed() {
                    Response::Done { tag, status, outcome } if *tag == id => {
                        let said = outcome.information.as_deref().unwrap_or("it said no");
                        return Ok((*status != Status::Ok).then(|| said.to_owned()));
                    }
                    Response::Continue(_) => self.inner.run_command_untagged(literal).await?,
                    untagged => hear(untagged),
                }
            }
        };
        let running = async { running.await.map_err(without_quote) };
        let refusal = step(self.patience, failure, running).await?;
        self.is_broken = false;
        refusal.map_or(Ok(()), |said| Err(ImapError(format!("{failure}: {said}"))))
    }

    /// Returns when the selected folder may have changed, and after `longest` in any case.
    pub async fn idle(self, longest: Duration) -> Result<Self, ImapError> {
        let (failure, responses) =
            ("dropped the connection", self.inner.unsolicited_responses.clone());
        let mut idle = self.inner.idle();
        step(self.patience, failure, idle.init()).await?;
        let early: Vec<_> = std::iter::from_fn(|| responses.try_recv().ok()).collect();
        if !early.iter().any(|response| matches!(response, UnsolicitedResponse::Exists(_))) {
            let (waiting, _interrupt) = idle.wait();
            let _ = timeout(longest, waiting).await;
        }
        Ok(Self { inner: step(self.patience, failure, idle.done()).await?, ..self })
    }
}
