//! Event streams as they are on the wire, since the server writes them itself.

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::{Duration, sleep, timeout},
};

use crate::app::{TestApp, TestGame};

const PATIENCE: Duration = Duration::from_secs(30);

/// Sends `requests`, in which `PATH` is that of the game's events, and reads until `text` has come.
async fn ask(app: &TestApp, game: &TestGame, requests: &str, text: &str) -> (TcpStream, String) {
    let mut socket = TcpStream::connect(app.server.address).await.unwrap();
    let requests = requests.replace("PATH", &format!("/api/v1/games/{}/events", game.id));
    socket.write_all(requests.as_bytes()).await.unwrap();
    let mut read = String::new();
    while !read.ends_with(text) {
        read.push(timeout(PATIENCE, socket.read_u8()).await.unwrap().unwrap().into());
    }
    (socket, read)
}

/// The heads of all the answers, and the last one's body after a move and the server's stop.
async fn listen(requests: &str, until: &str) -> (String, String) {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    let (mut socket, mut read) = ask(&app, &game, requests, until).await;
    game.play("e4").await;
    app.server.stop().await;
    timeout(PATIENCE, socket.read_to_string(&mut read)).await.unwrap().unwrap();
    let (heads, body) = read.split_at(read.rfind("HTTP/1.").unwrap());
    let (head, body) = body.split_once("\r\n\r\n").unwrap();
    (format!("{heads}{head}\r\n"), body.replace(&game.id, "0123456789abc"))
}

const EVENT: &str = "data: {\"id\":\"0123456789abc\",\"status\":\"playing\",\"turn\":1,\
    \"waiting_for\":[\"black\"],\"lines\":6}\n\n";

#[tokio::test]
async fn a_stream_follows_other_answers_comes_in_chunks_and_ends_cleanly() {
    let requests = "GET /healthz HTTP/1.1\r\n\r\nGET PATH HTTP/1.1\r\n\r\n";
    let (heads, body) = listen(requests, "listening\n\n").await;
    let (health, stream) = heads.split_once("\r\n\r\nok\n").unwrap();
    assert!(health.starts_with("HTTP/1.1 200") && stream.starts_with("HTTP/1.1 200 OK\r\n"));
    for header in [
        "content-type: text/event-stream\r\n",
        "transfer-encoding: chunked\r\n",
        "connection: close\r\n",
        "x-accel-buffering: no\r\n",
        "x-request-id: ",
        "date: ",
    ] {
        assert_eq!(stream.matches(&format!("\r\n{header}")).count(), 1, "{header}in {stream}");
    }
    assert_eq!(body, format!("d\r\n: listening\n\n\r\n{:x}\r\n{EVENT}\r\n0\r\n\r\n", EVENT.len()));
}

#[tokio::test]
async fn a_proxy_that_speaks_the_older_http_gets_no_chunks() {
    let (head, body) = listen("GET PATH HTTP/1.0\r\n\r\n", "listening\n\n").await;
    assert!(!head.contains("transfer-encoding") && !head.contains("content-length"), "{head}");
    assert_eq!(body, format!(": listening\n\n{EVENT}"));
}

#[tokio::test]
async fn a_head_request_starts_no_stream() {
    let requests = "HEAD PATH HTTP/1.1\r\n\r\nGET /healthz HTTP/1.1\r\n\r\n";
    let (heads, body) = listen(requests, "ok\n").await;
    assert!(heads.contains("text/event-stream") && !heads.contains("listening"), "{heads}");
    assert_eq!(body, "ok\n");
}

#[tokio::test]
async fn a_stream_is_given_up_when_its_client_goes_or_floods_it() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await;
    let open = async || ask(&app, &game, "GET PATH HTTP/1.1\r\n\r\n", "listening").await.0;
    let (gone, mut flooding, _staying) = (open().await, open().await, open().await);
    assert_eq!(app.moderator().open_streams(), 3);
    drop(gone);
    flooding.write_all(&[b'x'; 20_000]).await.unwrap();
    let given_up = async {
        while app.moderator().open_streams() > 1 {
            sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(PATIENCE, given_up).await.unwrap();
    assert_eq!(app.moderator().open_streams(), 1);
}
