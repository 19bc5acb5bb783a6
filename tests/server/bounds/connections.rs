//! Clients who send part of a request, and then nothing.

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::app::TestApp;

#[tokio::test]
async fn connections_that_hold_too_much_memory_are_closed_and_play_goes_on() {
    let app = TestApp::new().await;
    let head = format!("GET /healthz HTTP/1.1\r\nX: {}", "x".repeat(60_000));
    let mut stalled = Vec::new();
    let mut oldest = TcpStream::connect(app.server.address).await.unwrap();
    oldest.write_all(b"GET /healthz HTTP/1.1\r\nX: ").await.unwrap();
    oldest.set_nodelay(true).unwrap();
    for _ in 0..1000 {
        oldest.write_all(b"x").await.unwrap();
        let mut stream = TcpStream::connect(app.server.address).await.unwrap();
        stream.write_all(head.as_bytes()).await.unwrap();
        stalled.push(stream);
    }
    app.secret_agent().await.sealed("c8", "g1").await.play("e4 e5").await;

    // It is not the time limit that closes them: an older one that kept sending is served.
    for earliest in &mut stalled[..100] {
        earliest.read_u8().await.unwrap_err();
    }
    oldest.write_all(b"\r\n\r\n").await.unwrap();
    assert_eq!(oldest.read_u8().await.unwrap(), b'H');
}

#[tokio::test]
async fn a_move_does_not_wait_for_large_bodies_that_stall() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    let mut stalled = Vec::new();
    for _ in 0..8 {
        let mut stream = TcpStream::connect(app.server.address).await.unwrap();
        let head = "POST /api/v1/players HTTP/1.1\r\nContent-Length: 200000\r\n\r\n{";
        stream.write_all(head.as_bytes()).await.unwrap();
        stalled.push(stream);
    }
    game.play("e4").await;

    // A body of unstated length, small while they stall and large once they have gone.
    let send = async |text: &str, padding: usize| {
        let mut stream = TcpStream::connect(app.server.address).await.unwrap();
        let (id, token) = (&game.id, game.black.client.token.as_ref().unwrap());
        let chunks = [format!("{{\"text\":\"{text}\""), " ".repeat(padding), "}".into(), "".into()];
        let body: String = chunks.iter().map(|c| format!("{:x}\r\n{c}\r\n", c.len())).collect();
        let request = format!(
            "POST /api/v1/games/{id}/commands HTTP/1.1\r\nAuthorization: Bearer {token}\r\n\
             Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).await.unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).await.unwrap();
        assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    };
    send("say small", 1).await;
    assert!(stalled.iter().all(|stream| stream.try_read(&mut [0]).is_err()), "they timed out");
    drop(stalled);
    send("say large", 100_000).await;
}
