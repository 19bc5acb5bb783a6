//! The mail options of `sealpost serve`, `sealpost check-mail` and `sealpost postmaster`.

use std::{net::SocketAddr, path::PathBuf, process::ExitCode, sync::Arc, time::Duration};

use axum::Router;
use clap::ArgAction;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    Failure, ServeArgs, StorageArgs, operator, print, print_lines,
    serve::{self, switch},
};
use crate::{
    audit::printable,
    mail::{
        Inbox, OwnAddress, Post, ServerUrl,
        check::{Check, Probes},
        imap::{self, Reader},
        listener::{Limits, Listener},
        memory::MailMemory,
        postmaster::{self, WithPostmaster},
        tls,
    },
    moderator::Moderator,
    web,
};

const SHORTEST_SECRET: usize = 16;
/// How many connections `check-mail` takes over HTTP.
const MAX_POSTERS: usize = 64;

// The URLs are read after clap, whose errors would repeat them with their passwords.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Mail")]
pub struct MailArgs {
    /// Outgoing relay, such as smtps://USER:PASSWORD@HOST [default: a local mailbox page]
    #[arg(long, env = "SEALPOST_SMTP_URL", hide_env_values = true, value_name = "URL")]
    pub smtp_url: Option<String>,
    /// The moderator's address
    #[arg(
        long,
        env = "SEALPOST_MAIL_FROM",
        default_value = "play@localhost",
        value_name = "ADDRESS"
    )]
    pub mail_from: OwnAddress,
    /// Whether mail to play+anything@ reaches the moderator
    #[arg(long, env = "SEALPOST_PLUS_ADDRESSES", default_value = "on", action = ArgAction::Set, value_name = "SWITCH", value_parser = switch("on", "off"))]
    pub plus_addresses: bool,
    /// Receive mail by SMTP or LMTP on this address
    #[arg(long, env = "SEALPOST_SMTP_LISTEN", value_name = "ADDRESS")]
    pub smtp_listen: Option<String>,
    /// PEM certificate chain, with which the listener offers STARTTLS
    #[arg(long, env = "SEALPOST_SMTP_CERT", value_name = "FILE", requires = "smtp_key")]
    pub smtp_cert: Option<PathBuf>,
    /// PEM private key of that certificate
    #[arg(long, env = "SEALPOST_SMTP_KEY", value_name = "FILE", requires = "smtp_cert")]
    pub smtp_key: Option<PathBuf>,
    /// Receive mail from this mailbox, such as imaps://USER:PASSWORD@HOST
    #[arg(long, env = "SEALPOST_IMAP_URL", hide_env_values = true, value_name = "URL")]
    pub imap_url: Option<String>,
    /// Receive mail at POST /mail/inbound, from whoever gives this secret
    #[arg(long, env = "SEALPOST_INBOUND_SECRET", hide_env_values = true, value_name = "SECRET")]
    pub inbound_secret: Option<String>,
}

#[derive(clap::Args)]
pub struct CheckMailArgs {
    /// How long the mail may take to come back
    #[arg(long, default_value_t = 120, value_name = "SECONDS")]
    wait: u64,
    // All of them, so that a server's command line can be checked as it stands.
    #[command(flatten)]
    serve: ServeArgs,
}

/// The mail options, checked, with the listener's port taken.
pub struct MailSetup {
    own: OwnAddress,
    relay: Option<ServerUrl>,
    listen: Option<(TcpListener, Option<TlsAcceptor>)>,
    mailbox: Option<ServerUrl>,
    memory: MailMemory,
}

/// An option's value, unless it is empty, as an unset variable in a compose file is.
fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().filter(|value| !value.is_empty())
}

impl MailArgs {
    pub fn inbound_secret(&self) -> Option<&str> {
        given(&self.inbound_secret)
    }

    /// The routes by which a hosted service posts mail, if that way in is on.
    pub fn inbound_routes(&self, inbox: Arc<impl Inbox>, memory: MailMemory) -> Option<Router> {
        Some(web::inbound::router(inbox, self.inbound_secret()?, memory))
    }

    pub async fn set_up(&self) -> Result<MailSetup, Failure> {
        let own = self.mail_from.clone();
        let own = if self.plus_addresses { own.with_plus().map_err(Failure)? } else { own };
        let unreadable =
            |option: &'static str| move |why| Failure(format!("cannot use {option}: {why}"));
        let relay = given(&self.smtp_url)
            .map(ServerUrl::smtp)
            .transpose()
            .map_err(unreadable("--smtp-url"))?;
        let mailbox = given(&self.imap_url)
            .map(ServerUrl::imap)
            .transpose()
            .map_err(unreadable("--imap-url"))?;
        if self.inbound_secret().is_some_and(|secret| secret.len() < SHORTEST_SECRET) {
            return Err(Failure(format!(
                "--inbound-secret must have at least {SHORTEST_SECRET} characters"
            )));
        }
        let files = self.smtp_cert.as_ref().zip(self.smtp_key.as_ref());
        let tls = files.map(|(cert, key)| tls::acceptor(cert, key)).transpose().map_err(Failure)?;
        let mut listen = None;
        if let Some(address) = given(&self.smtp_listen) {
            let socket = TcpListener::bind(address).await.map_err(|error| {
                Failure(format!(
                    "cannot listen for mail on {address}: {error}. Stop the server that has it, \
                     or choose another address with --smtp-listen"
                ))
            })?;
            listen = Some((socket, tls));
        }
        Ok(MailSetup { own, relay, listen, mailbox, memory: MailMemory::default() })
    }
}

impl MailSetup {
    pub fn reads_mailbox(&self) -> bool {
        self.mailbox.is_some()
    }

    pub fn memory(&self) -> MailMemory {
        self.memory.clone()
    }

    pub fn listening_on(&self) -> Option<SocketAddr> {
        self.listen.as_ref()?.0.local_addr().ok()
    }

    /// Starts sending and receiving, in `tasks`, until `stop`.
    pub fn start(
        self,
        moderator: Moderator,
        tasks: &TaskTracker,
        stop: &CancellationToken,
    ) -> Arc<Post> {
        let name = self.own.address().domain().to_owned();
        if self.relay.is_some() && name == "localhost" {
            tracing::warn!(
                "mail is sent from an address at localhost, which relays refuse and players cannot \
                 reply to. Give the moderator's real address with --mail-from"
            );
        }
        let post = Arc::new(Post::new(moderator, self.own, self.relay));
        if let Some((socket, tls)) = self.listen {
            let inbox = Arc::new(WithPostmaster(post.clone()));
            let listener = Listener::new(inbox, &name, tls, Limits::default());
            tasks.spawn(listener.sharing(self.memory).serve(socket, stop.clone()));
        }
        if let Some(url) = self.mailbox {
            tasks.spawn(Reader::new(post.clone(), url, imap::POLL).run(stop.clone()));
        }
        let (sender, stop) = (post.clone(), stop.clone());
        tasks.spawn(async move { sender.send_all(stop).await });
        post
    }
}

pub async fn check(args: CheckMailArgs) -> Result<ExitCode, Failure> {
    let MailSetup { own, relay, listen, mailbox, memory } = args.serve.mail.set_up().await?;
    let relay = relay.ok_or(Failure("there is no relay to check: give --smtp-url".into()))?;
    let passed = |step: &str| print(format_args!("ok: {}\n", printable(step)));
    let (probes, stop) = (Arc::new(Probes::new(own)), CancellationToken::new());
    let mut serving = None;
    if let Some(routes) = args.serve.mail.inbound_routes(probes.clone(), memory) {
        // The log says why a post is refused, and how to confirm a subscription.
        args.serve.monitoring.start_log();
        let (socket, address) = serve::listen(&args.serve.listen, "--listen")
            .await
            .map_err(|why| Failure(format!("{why}, or stop the server during this check")))?;
        serving =
            Some(tokio::spawn(web::server::serve(socket, routes, MAX_POSTERS, true, stop.clone())));
        passed(&format!("taking posts at http://{address}/mail/inbound"));
    }
    let (takes_posts, wait) = (serving.is_some(), Duration::from_secs(args.wait));
    let checked = Check { probes, relay, listen, mailbox, takes_posts, wait }.run(passed).await;
    // The service must get its answer, or it would post the test mail again.
    stop.cancel();
    if let Some(serving) = serving {
        tokio::time::timeout(Duration::from_secs(5), serving).await.ok();
    }
    checked.map_err(Failure)?;
    print("Mail goes out and comes back.\n");
    Ok(ExitCode::SUCCESS)
}

pub async fn show_postmaster(storage: StorageArgs) -> Result<ExitCode, Failure> {
    let mails = postmaster::mails(&operator::open(&storage, None).await?).await?;
    if mails.is_empty() {
        print("The postmaster has no mail.\n");
    }
    for (received_at, text) in mails {
        print(format_args!("=== Received {received_at:.0}\n"));
        print_lines(text.lines().chain([""]));
    }
    Ok(ExitCode::SUCCESS)
}
