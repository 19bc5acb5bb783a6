//! Where a relay or a mailbox is, and how to sign in to it.

use std::{fmt, net::IpAddr};

use percent_encoding::percent_decode_str;
use url::{Host, Url};

/// A URL such as `smtps://user:password@host`. It is shown without its password.
#[derive(Clone)]
pub struct ServerUrl {
    pub host: String,
    pub port: u16,
    pub security: Security,
    /// The user and the password.
    pub login: Option<(String, String)>,
    /// For a relay the name to greet it with, and for a mailbox the folder to read.
    pub path: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Security {
    Tls,
    StartTls,
    /// STARTTLS if the server offers it.
    Opportunistic,
    Plain,
}

impl ServerUrl {
    pub fn smtp(text: &str) -> Result<Self, String> {
        Self::parse(text, "smtp", [465, 587, 25])
    }

    pub fn imap(text: &str) -> Result<Self, String> {
        let url = Self::parse(text, "imap", [993, 143, 143])?;
        match (&url.login, url.security) {
            (None, _) => Err("it needs a user and a password: imaps://USER:PASSWORD@HOST".into()),
            (_, Security::Opportunistic) => Err("its tls must be required or none".into()),
            _ => Ok(url),
        }
    }

    /// The folder that a mailbox's mail arrives in.
    pub fn folder(&self) -> &str {
        self.path.as_deref().unwrap_or("INBOX")
    }

    /// No error repeats any of `text`, since a password may be anywhere in a mistyped URL.
    fn parse(text: &str, scheme: &str, [tls, starttls, plain]: [u16; 3]) -> Result<Self, String> {
        let shape = format!(
            "write it as {scheme}s://USER:PASSWORD@HOST:PORT, with %23 for #, %2F for / and %3F \
             for ? in the password"
        );
        let url = Url::parse(text.trim()).map_err(|_| &shape)?;
        if url.fragment().is_some() || url.path().contains('@') {
            return Err(shape);
        }
        let host = match url.host().ok_or(&shape)? {
            Host::Ipv6(address) => address.to_string(),
            host => host.to_string(),
        };
        let decode = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let login = url.password().map(|password| (decode(url.username()), decode(password)));
        let is_local = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        let (security, port) = match (url.scheme().strip_prefix(scheme), url.query()) {
            (Some("s"), None | Some("tls=required")) => (Security::Tls, tls),
            (Some(""), Some("tls=required")) => (Security::StartTls, starttls),
            (Some(""), Some("tls=opportunistic")) => (Security::Opportunistic, starttls),
            // A password crosses a network in the clear only if the operator says so.
            (Some(""), None) if login.is_some() && !is_local => (Security::StartTls, starttls),
            (Some(""), None | Some("tls=none")) => (Security::Plain, plain),
            (Some("" | "s"), _) => {
                return Err(format!(
                    "only tls=required, opportunistic or none may follow ?; {shape}"
                ));
            }
            _ => return Err(shape),
        };
        let path = Some(decode(url.path().trim_matches('/'))).filter(|path| !path.is_empty());
        Ok(Self { host, port: url.port().unwrap_or(port), security, login, path })
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

impl fmt::Debug for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
