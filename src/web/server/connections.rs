//! Accepting connections, within limits. `axum::serve` sets none: it gives hyper no timer, so a
//! client that says nothing keeps its connection for ever.

use std::{
    future::{pending, poll_fn},
    net::SocketAddr,
    pin::pin,
    sync::Arc,
    task::Poll,
    time::Duration,
};

use axum::{Router, extract::ConnectInfo};
use futures_util::FutureExt;
use hyper::{
    Method, Request,
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use parking_lot::Mutex;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::Semaphore,
};
use tokio_util::{
    io::{InspectReader, InspectWriter},
    sync::CancellationToken,
    task::TaskTracker,
};

use super::{
    feed::Feed,
    memory::{Memory, Share},
    streams::is_stream,
};

const MAX_CONNECTIONS: u64 = 60_000;
/// Open files that are kept for the database and for mail, however many clients there are.
const KEPT_FILES: u64 = 512;
/// It runs from the last answer, so it is also how long a connection may lie idle.
const HEAD_TIME: Duration = Duration::from_secs(30);
const MAX_HEAD: usize = 64 << 10;
/// How much of a request is read ahead, and how much of a streamed answer waits for its reader.
const MAX_BUFFER: usize = MAX_HEAD + (8 << 10);

/// How many connections there is room for, once the limit on open files is as high as it will go.
pub fn capacity() -> usize {
    let files = rlimit::increase_nofile_limit(MAX_CONNECTIONS + KEPT_FILES).unwrap_or(1024);
    (files - KEPT_FILES.min(files / 2)).min(MAX_CONNECTIONS) as usize
}

/// Serves until `stopping`, and returns when the requests then in hand have been answered.
pub async fn serve(
    listener: TcpListener,
    routes: Router,
    capacity: usize,
    limits_memory: bool,
    stopping: CancellationToken,
) {
    let (room, open) = (Arc::new(Semaphore::new(capacity)), TaskTracker::new());
    let (routes, memory) = (routes.with_state(()), Memory::new(limits_memory));
    let accept = async {
        while let Ok(place) = room.clone().acquire_owned().await {
            match listener.accept().await {
                Ok((socket, peer)) => {
                    let (routes, stopping) = (routes.clone(), stopping.child_token());
                    let share = memory.share();
                    open.spawn(async move {
                        converse(socket, peer, routes, share, stopping).await;
                        drop(place);
                    });
                }
                Err(error) => {
                    tracing::warn!(%error, "a connection could not be accepted");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
    };
    stopping.run_until_cancelled(accept).await;
    drop(listener);
    open.close();
    open.wait().await;
}

async fn converse(
    mut socket: TcpStream,
    peer: SocketAddr,
    routes: Router,
    share: Arc<Share>,
    stopping: CancellationToken,
) {
    socket.set_nodelay(true).ok();
    // Drops a client that has vanished, or that never reads its answer.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&socket).set_tcp_user_timeout(Some(Duration::from_secs(120))).ok();

    // Boxed, so that its memory is given back while a feed goes on.
    if let Some(feed) = Box::pin(answer(&mut socket, peer, routes, share, stopping)).await {
        feed.send(&mut socket).await;
    }
}

/// Answers requests until the connection ends, or one of them begins an event stream.
async fn answer(
    socket: &mut TcpStream,
    peer: SocketAddr,
    routes: Router,
    share: Arc<Share>,
    stopping: CancellationToken,
) -> Option<Feed> {
    let (routes, feed) = (TowerToHyperService::new(routes), &Mutex::new(None));
    let share = &share;
    let socket = InspectReader::new(socket, |bytes| share.count_read(bytes.len()));
    let socket = InspectWriter::new(socket, |bytes| share.count_written(bytes.len()));
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        let (is_get, version) = (request.method() == Method::GET, request.version());
        let response = routes.call(request);
        async move {
            match response.await {
                Ok(response) if is_get && is_stream(&response) => {
                    *feed.lock() = Some(Feed::new(version, response));
                    pending().await
                }
                other => other.map(|response| share.count_answer(response)),
            }
        }
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEAD_TIME)
            .max_header_size(MAX_HEAD)
            .max_buf_size(MAX_BUFFER)
            .serve_connection(TokioIo::new(socket), service)
    );
    let mut stopped = pin!(stopping.cancelled().fuse());
    let answered = poll_fn(|context| {
        if stopped.as_mut().poll(context).is_ready() {
            connection.as_mut().graceful_shutdown();
        }
        // How a connection ends is its client's affair, and not worth a line of the log.
        match (connection.as_mut().poll(context), feed.lock().take()) {
            (Poll::Pending, None) => Poll::Pending,
            (_, feed) => Poll::Ready(feed),
        }
    });
    share.closed.run_until_cancelled(answered).await.flatten()
}
