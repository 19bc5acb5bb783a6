//! Writing an event stream straight to its socket. A stream may lie idle for days, and hyper would
//! keep a connection's two buffers for it all that time, which are most of its memory.

use std::io::{self, Write};

use axum::{
    body::Body,
    http::{HeaderMap, Version},
    response::Response,
};
use futures_util::StreamExt;
use jiff::Timestamp;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpStream,
        tcp::{ReadHalf, WriteHalf},
    },
};

/// A response that is an event stream, and the last on its connection.
pub(super) struct Feed {
    head: Vec<u8>,
    events: Body,
    /// HTTP/1.0, which nginx speaks by default, has no chunks.
    is_chunked: bool,
}

impl Feed {
    pub fn new(asked_in: Version, response: Response) -> Self {
        let is_chunked = asked_in == Version::HTTP_11;
        let head = head(response.headers(), is_chunked);
        Self { head, events: response.into_body(), is_chunked }
    }

    /// Returns when the events end or the client goes.
    pub async fn send(self, socket: &mut TcpStream) {
        let (reader, writer) = socket.split();
        tokio::select! {
            _ = self.write(writer) => {}
            () = hang_up(reader) => {}
        }
    }

    async fn write(self, mut socket: WriteHalf<'_>) -> io::Result<()> {
        let Self { head, events, is_chunked } = self;
        socket.write_all(&head).await?;
        drop(head);
        let mut events = events.into_data_stream();
        while let Some(event) = events.next().await {
            let event = event.map_err(io::Error::other)?;
            match is_chunked {
                true if event.is_empty() => {}
                true => socket.write_all(&chunk(&event)?).await?,
                false => socket.write_all(&event).await?,
            }
        }
        if is_chunked {
            socket.write_all(&chunk(&[])?).await?;
        }
        Ok(())
    }
}

fn head(headers: &HeaderMap, is_chunked: bool) -> Vec<u8> {
    let date = Timestamp::now().strftime("%a, %d %b %Y %H:%M:%S GMT");
    let mut head = format!("HTTP/1.1 200 OK\r\ndate: {date}\r\nconnection: close\r\n").into_bytes();
    for (name, value) in headers {
        head.extend([name.as_str().as_bytes(), b": ", value.as_bytes(), b"\r\n"].concat());
    }
    head.extend(if is_chunked { "transfer-encoding: chunked\r\n\r\n" } else { "\r\n" }.bytes());
    head
}

/// An empty chunk ends the body.
fn chunk(data: &[u8]) -> io::Result<Vec<u8>> {
    let mut chunk = Vec::with_capacity(data.len() + 12);
    write!(chunk, "{:x}\r\n", data.len())?;
    chunk.extend_from_slice(data);
    chunk.extend_from_slice(b"\r\n");
    Ok(chunk)
}

/// Resolves when the client closes its end, or has gone on sending though nothing more is answered.
async fn hang_up(mut socket: ReadHalf<'_>) {
    for _ in 0..256 {
        if !matches!(socket.read(&mut [0; 64]).await, Ok(1..)) {
            return;
        }
    }
}
