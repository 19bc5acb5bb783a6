//! `sealpost serve`: starting everything, and stopping it cleanly.

use std::{
    fs::File,
    net::{Ipv4Addr, SocketAddr},
    process::ExitCode,
    sync::Arc,
    time::Duration,
};

use clap::{ArgAction, builder::TypedValueParser};
use tokio::net::TcpListener;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use url::Url;

use super::{Failure, StorageArgs, mail::MailArgs, monitoring::MonitoringArgs, print};
use crate::{
    mail::Post,
    moderator::{Clock, Config, Moderator},
    web::{
        self, Proxies,
        server::{self as http, Metrics, Watch},
    },
};

/// How long requests in hand are given to finish.
const GRACE: Duration = Duration::from_secs(10);
const MAX_SCRAPERS: usize = 16;

#[derive(clap::Args, Clone)]
pub struct ServeArgs {
    /// HTTP address
    #[arg(long, env = "SEALPOST_LISTEN", default_value = "127.0.0.1:8080", value_name = "ADDRESS")]
    pub listen: String,
    /// Base of every link, such as https://chess.example.org [default: from --listen]
    #[arg(long, env = "SEALPOST_PUBLIC_URL", value_name = "URL", value_parser = public_url)]
    pub public_url: Option<Url>,
    /// How many proxies stand in front, each adding its client to X-Forwarded-For
    #[arg(long, env = "SEALPOST_PROXIES", default_value_t = 0, value_name = "COUNT")]
    pub proxies: usize,
    /// Whether anyone may become a player, or only those whom the operator adds
    #[arg(long = "sign-up", env = "SEALPOST_SIGN_UP", default_value = "open", action = ArgAction::Set, value_name = "WHO", value_parser = switch("open", "closed"))]
    pub open_sign_up: bool,
    /// Turn them off only for benchmarks
    #[arg(long, env = "SEALPOST_RATE_LIMITS", default_value = "on", action = ArgAction::Set, value_name = "SWITCH", value_parser = switch("on", "off"))]
    pub rate_limits: bool,
    #[command(flatten)]
    pub storage: StorageArgs,
    #[command(flatten)]
    pub monitoring: MonitoringArgs,
    #[command(flatten)]
    pub mail: MailArgs,
}

pub(super) fn switch(on: &'static str, off: &'static str) -> impl TypedValueParser<Value = bool> {
    clap::builder::PossibleValuesParser::new([on, off]).map(move |word| word == on)
}

pub(super) fn public_url(text: &str) -> Result<Url, &'static str> {
    let is_origin = |url: &Url| {
        ["http", "https"].contains(&url.scheme())
            && url.as_str() == url.origin().ascii_serialization() + "/"
    };
    text.parse()
        .ok()
        .filter(is_origin)
        .ok_or("give a scheme and a host with no path, such as https://chess.example.org")
}

/// A running server.
pub struct Server {
    pub moderator: Moderator,
    pub address: SocketAddr,
    pub post: Arc<Post>,
    /// Where it takes mail by SMTP or LMTP.
    pub mail_address: Option<SocketAddr>,
    stopping: CancellationToken,
    tasks: TaskTracker,
    _lock: Option<File>,
}

impl Server {
    pub async fn start(args: ServeArgs, clock: Clock) -> Result<Self, Failure> {
        let (listener, address) = listen(&args.listen, "--listen").await?;
        let mail = args.mail.set_up().await?;
        let config = Config {
            public_url: args.public_url.clone().unwrap_or_else(|| local_url(address)),
            rate_limits: args.rate_limits,
            open_sign_up: args.open_sign_up,
            reads_mailbox: mail.reads_mailbox(),
            takes_deliveries: mail.listening_on().is_some() || args.mail.inbound_secret().is_some(),
            clock,
        };
        let lock = args.storage.lock()?;
        let moderator = args.storage.open(config).await?;
        moderator.give_back_downtime().await?;

        moderator.note_mailbox_wanted().await?;

        let mail_memory = mail.memory();
        let (stopping, tasks) = (CancellationToken::new(), TaskTracker::new());
        let server = Self {
            moderator: moderator.clone(),
            address,
            mail_address: mail.listening_on(),
            post: mail.start(moderator.clone(), &tasks, &stopping),
            stopping,
            tasks,
            _lock: lock,
        };
        let watcher = moderator.clone();
        let watching = async move { watcher.watch_mail().await };
        server.tasks.spawn(server.stopping.clone().run_until_cancelled_owned(watching));
        let (mut metrics, capacity) = (None, http::capacity());
        if let Some(address) = &args.monitoring.metrics_listen {
            let (listener, address) = listen(address, "--metrics-listen").await?;
            let routes = http::metrics_router(
                metrics.insert(Arc::new(Metrics::new(moderator.clone()))).clone(),
            );
            server.tasks.spawn(http::serve(
                listener,
                routes,
                MAX_SCRAPERS,
                true,
                server.stopping.clone(),
            ));
            tracing::info!(%address, "serving metrics");
        }
        let watch = Watch::new(&moderator, Proxies(args.proxies), capacity, metrics);
        let inbound = args.mail.inbound_routes(server.post.clone(), mail_memory);
        let mail_routes = web::mail::router(server.post.clone()).merge(inbound.unwrap_or_default());
        let routes = watch.around(web::router(moderator.clone()).merge(mail_routes));
        server.tasks.spawn(http::serve(
            listener,
            routes,
            capacity,
            moderator.config().rate_limits,
            server.stopping.clone(),
        ));
        tracing::info!(version = env!("CARGO_PKG_VERSION"), %address, connections = capacity, "serving");
        server.tasks.spawn(
            server
                .stopping
                .clone()
                .run_until_cancelled_owned(async move { moderator.keep_time().await }),
        );
        Ok(server)
    }

    /// Takes no more requests, finishes those in hand, and closes the database.
    pub async fn stop(self) {
        self.stopping.cancel();
        self.moderator.end_streams();
        self.tasks.close();
        let finish = async {
            self.tasks.wait().await;
            self.moderator.beat().await.ok();
            self.moderator.store().close().await;
        };
        if tokio::time::timeout(GRACE, finish).await.is_err() {
            tracing::warn!("stopping with work unfinished; all that was answered is on disk");
        }
    }
}

pub(super) async fn listen(
    address: &str,
    option: &str,
) -> Result<(TcpListener, SocketAddr), Failure> {
    let cannot_listen = |error| {
        Failure(format!(
            "cannot listen on {address}: {error}. Choose another address with {option}"
        ))
    };
    let listener = TcpListener::bind(address).await.map_err(cannot_listen)?;
    // The longest queue that the system allows. A client that finds it full waits a second.
    socket2::SockRef::from(&listener).listen(i32::MAX).map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    Ok((listener, address))
}

fn local_url(mut address: SocketAddr) -> Url {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{}", SocketAddr::new(address.ip(), address.port()))
        .parse()
        .expect("an IP address and a port make a URL")
}

pub async fn run(args: ServeArgs) -> Result<ExitCode, Failure> {
    args.monitoring.start_log();
    let stop =
        stop_signal().map_err(|error| Failure(format!("cannot listen for signals: {error}")))?;
    let server = Server::start(args, Clock::default()).await?;
    print(format_args!("Sealpost is ready: {}\n", server.moderator.url("/")));
    if let Some(address) = server.mail_address {
        print(format_args!("It takes mail by SMTP or LMTP on {address}\n"));
    }
    if let Some(url) = web::mailbox::url(&server.post) {
        print(format_args!("With no --smtp-url, all mail goes to this private page: {url}\n"));
    }
    stop.await;
    tracing::info!("stopping");
    server.stop().await;
    Ok(ExitCode::SUCCESS)
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
