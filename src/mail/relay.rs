//! Hands mail to the outgoing relay.
//!
//! It drives lettre's connection and not its pool, which cannot say at which step a mail was
//! refused, and would reuse a connection that a timeout had left in the middle of a mail.

use std::{net::Ipv4Addr, time::Duration};

use lettre::{
    Address,
    transport::smtp::{
        Error as SmtpError,
        authentication::{Credentials, DEFAULT_MECHANISMS},
        client::{AsyncSmtpConnection, TlsParameters},
        commands::{Data, Mail, Rcpt, Rset},
        extension::{ClientId, Extension, MailParameter},
    },
};
use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

use super::{
    Security, ServerUrl, Unsent,
    refusal::{self, Step},
};

/// The longest that one mail may take, connection included.
pub const PATIENCE: Duration = Duration::from_secs(45);
/// Relays hang up on idle clients, and firewalls forget them without a word.
const MAX_IDLE: Duration = Duration::from_secs(30);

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
            let sent = transfer(&mut connection, to, mail).await;
            // After a refusal it is kept too, since relays count logins.
            if sent.is_ok() || connection.command(Rset).await.is_ok() {
                self.idle.lock().push((connection, Instant::now()));
            }
            sent
        };
        let stalled = |_| Unsent::Relay(format!("the relay at {} stopped answering", self.url));
        timeout(PATIENCE, sending).await.map_err(stalled)?
    }

    /// A connection on which the relay has accepted our address as the sender.
    async fn begin(&self, from: &Address, to: &Address) -> Result<AsyncSmtpConnection, Unsent> {
        let is_ascii = [from, to].iter().all(|address| AsRef::<str>::as_ref(address).is_ascii());
        let parameters = if is_ascii { Vec::new() } else { vec![MailParameter::SmtpUtfEight] };
        let mail = Mail::new(Some(from.clone()), parameters);
        let can_carry = |connection: &AsyncSmtpConnection| {
            is_ascii || connection.server_info().supports_feature(Extension::SmtpUtfEight)
        };
        let kept = {
            let mut idle = self.idle.lock();
            idle.retain(|(_, since)| since.elapsed() < MAX_IDLE);
            idle.pop()
        };
        if let Some((mut connection, _)) = kept
            && can_carry(&connection)
            && connection.command(&mail).await.is_ok()
        {
            return Ok(connection);
        }
        let mut connection = self.connect(from).await?;
        if !can_carry(&connection) {
            return Err(Unsent::Mailbox(
                "its address needs SMTPUTF8, which the relay lacks".into(),
            ));
        }
        match connection.command(&mail).await {
            Ok(_) => Ok(connection),
            Err(error) => Err(self.failed(&format!("refused mail from {from}"), &error)),
        }
    }

    async fn connect(&self, from: &Address) -> Result<AsyncSmtpConnection, Unsent> {
        let ServerUrl { host, port, security, login, path } = &self.url;
        let hello = path.clone().map_or_else(|| own_name(from), ClientId::Domain);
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
        Unsent::Relay(format!(
            "the relay at {} {step}: {}",
            self.url,
            refusal::without_addresses(error)
        ))
    }
}

async fn transfer(
    connection: &mut AsyncSmtpConnection,
    to: &Address,
    mail: &[u8],
) -> Result<(), Unsent> {
    let at = |step| move |error| refusal::judge(step, &error);
    connection.command(Rcpt::new(to.clone(), Vec::new())).await.map_err(at(Step::Recipient))?;
    connection.command(Data).await.map_err(at(Step::Data))?;
    // The connection ends the last line itself.
    let mail = mail.strip_suffix(b"\r\n").unwrap_or(mail);
    connection.message(mail).await.map(drop).map_err(at(Step::Data))
}

/// What we greet a relay with, which must be a whole domain name or an address (RFC 5321, 2.3.5).
fn own_name(from: &Address) -> ClientId {
    let is_whole = |name: &ClientId| matches!(name, ClientId::Domain(name) if name.contains('.') && name.is_ascii());
    let names = [ClientId::default(), ClientId::Domain(from.domain().into())];
    names.into_iter().find(is_whole).unwrap_or(ClientId::Ipv4(Ipv4Addr::LOCALHOST))
}
