//! Hands mail to the outgoing relay.
//!
//! It drives lettre's connection and not its pool, which cannot say at which step a mail was
//! refused, and would reuse a connection that a timeout had left in the middle of a mail.

use std::time::Duration;

use lettre::{
    Address,
    transport::smtp::{
        Error as SmtpError,
        authentication::{Credentials, DEFAULT_MECHANISMS},
        client::{AsyncSmtpConnection, TlsParameters},
        commands::{Data, Mail, Rcpt},
        extension::{ClientId, MailParameter},
    },
};
use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

use super::{Security, ServerUrl, read::is_dead_address};

/// The longest that one mail may take, connection included.
pub const PATIENCE: Duration = Duration::from_secs(45);
/// Relays hang up on idle clients, and firewalls forget them without a word.
const MAX_IDLE: Duration = Duration::from_secs(30);

/// Why a mail did not go.
#[derive(Debug, thiserror::Error)]
pub enum Unsent {
    /// No mail can go until the relay is back or the operator has acted.
    #[error("{0}")]
    Relay(String),
    /// This mail may go later.
    #[error("the relay did not take the mail: {0}")]
    Deferred(String),
    #[error("the relay says that the address does not exist: {0}")]
    NoSuchAddress(String),
}

pub struct Relay {
    url: ServerUrl,
    idle: Mutex<Vec<(AsyncSmtpConnection, Instant)>>,
}

impl Relay {
    pub fn new(url: ServerUrl) -> Self {
        Self { url, idle: Mutex::default() }
    }

    pub async fn send(&self, from: &Address, to: &Address, mail: &[u8]) -> Result<(), Unsent> {
        let sending = async {
            let mut connection = self.begin(from, to).await?;
            connection.command(Rcpt::new(to.clone(), Vec::new())).await.map_err(judge_recipient)?;
            let deferred = |error: SmtpError| Unsent::Deferred(error.to_string());
            connection.command(Data).await.map_err(deferred)?;
            // The connection ends the last line itself.
            connection
                .message(mail.strip_suffix(b"\r\n").unwrap_or(mail))
                .await
                .map_err(deferred)?;
            self.idle.lock().push((connection, Instant::now()));
            Ok(())
        };
        let stalled = |_| Unsent::Relay(format!("the relay at {} stopped answering", self.url));
        timeout(PATIENCE, sending).await.map_err(stalled)?
    }

    /// A connection on which the relay has accepted our address as the sender.
    async fn begin(&self, from: &Address, to: &Address) -> Result<AsyncSmtpConnection, Unsent> {
        let is_ascii = [from, to].iter().all(|address| AsRef::<str>::as_ref(address).is_ascii());
        let parameters = if is_ascii { Vec::new() } else { vec![MailParameter::SmtpUtfEight] };
        let mail = Mail::new(Some(from.clone()), parameters);
        let kept = {
            let mut idle = self.idle.lock();
            idle.retain(|(_, since)| since.elapsed() < MAX_IDLE);
            idle.pop()
        };
        if let Some((mut connection, _)) = kept
            && connection.command(&mail).await.is_ok()
        {
            return Ok(connection);
        }
        let mut connection = self.connect().await?;
        match connection.command(&mail).await {
            Ok(_) => Ok(connection),
            Err(error) if !is_ascii => Err(Unsent::Deferred(error.to_string())),
            Err(error) => Err(self.failed(&format!("refused mail from {from}"), &error)),
        }
    }

    async fn connect(&self) -> Result<AsyncSmtpConnection, Unsent> {
        let ServerUrl { host, port, security, login, path } = &self.url;
        let hello = path.clone().map_or_else(ClientId::default, ClientId::Domain);
        let no_tls = |error| self.failed("could not set up TLS", &error);
        let tls = || TlsParameters::new(host.clone()).map_err(no_tls);
        let wrapper = (*security == Security::Tls).then(tls).transpose()?;
        let mut connection = AsyncSmtpConnection::connect_tokio1(
            (host.as_str(), *port),
            None,
            &hello,
            wrapper,
            None,
        )
        .await
        .map_err(|error| self.failed("could not be reached", &error))?;
        if *security == Security::StartTls
            || *security == Security::Opportunistic && connection.can_starttls()
        {
            connection.starttls(tls()?, &hello).await.map_err(no_tls)?;
        }
        if let Some((user, password)) = login.clone() {
            (connection.auth(DEFAULT_MECHANISMS, &Credentials::new(user, password)).await)
                .map_err(|error| self.failed("refused the user and password", &error))?;
        }
        Ok(connection)
    }

    fn failed(&self, step: &str, error: &SmtpError) -> Unsent {
        Unsent::Relay(format!("the relay at {} {step}: {error}", self.url))
    }
}

/// Relays also refuse a recipient when they want a login or dislike the sender, and that is never
/// held against the address.
fn judge_recipient(error: SmtpError) -> Unsent {
    let said = error.to_string();
    match error.is_permanent() && is_dead_address(&said) {
        true => Unsent::NoSuchAddress(said),
        false => Unsent::Deferred(said),
    }
}
