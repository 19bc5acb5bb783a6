//! Many connections that each make the server hold as much as it will, and then go quiet.

use std::time::Duration;

use tokio::{io::AsyncWriteExt, net::TcpSocket, time::timeout};

use super::{
    histories::finished_table,
    stage::{Limits, Stage},
};
use crate::Result;

pub async fn stalled(mut stage: Stage) -> Result<()> {
    rlimit::increase_nofile_limit(20_000)?;
    let game = finished_table(&stage, 200, 0, 2000).await?;
    let body = "POST /api/v1/players HTTP/1.1\r\nHost: a\r\nContent-Length: 260000\r\n\r\n";
    let view = format!("GET /api/v1/games/{game} HTTP/1.1\r\nHost: a\r\n\r\n");
    for (name, count, request) in [
        ("15,000 connections that send one byte", 15_000, "G".into()),
        (
            "5,000 unfinished heads of 60 kB",
            5000,
            format!("GET / HTTP/1.1\r\nA: {}", "a".repeat(60_000)),
        ),
        ("2,000 unfinished bodies of 250 kB", 2000, format!("{body}{}", " ".repeat(250_000))),
        ("500 × 8 large views that are never read", 500, view.repeat(8)),
    ] {
        let load = async |stage: &Stage| {
            let mut open = Vec::new();
            for _ in 0..count {
                let socket = TcpSocket::new_v4()?;
                socket.set_recv_buffer_size(4096)?;
                let mut stream = socket.connect(([127, 0, 0, 1], stage.port).into()).await?;
                // The server may stop reading, or close the connection.
                timeout(Duration::from_millis(2), stream.write_all(request.as_bytes())).await.ok();
                open.push(stream);
            }
            tokio::time::sleep(Duration::from_secs(2)).await;
            Ok(format!("{} opened", open.len()))
        };
        stage.measure(name, Limits::Default, load).await?;
    }
    Ok(())
}
