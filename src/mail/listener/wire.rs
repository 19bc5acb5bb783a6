//! Lines in and replies out, each within its limit of size and time.

use std::{io, time::Duration};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    task::coop::consume_budget,
    time::timeout,
};
use tokio_rustls::TlsAcceptor;

use crate::mail::{
    memory::{Buffer, MailMemory},
    tls::Stream,
};

/// The longest command. The lines of a mail may be any length, and are read this much at a time.
const MAX_LINE: u64 = 4096;

pub struct Wire {
    stream: BufReader<Stream>,
    idle: Duration,
}

pub enum Data {
    Whole(Buffer),
    TooLarge,
    NoMemory,
}

impl Wire {
    pub fn new(stream: Stream, idle: Duration) -> Self {
        Self { stream: BufReader::with_capacity(32 * 1024, stream), idle }
    }

    pub async fn reply(&mut self, reply: &str) -> io::Result<()> {
        let writing = async {
            self.stream.write_all(format!("{reply}\r\n").as_bytes()).await?;
            self.stream.flush().await
        };
        timeout(self.idle, writing).await?
    }

    /// Reads into `line` up to its line feed, or as much as a line may hold.
    pub async fn line(&mut self, line: &mut Vec<u8>) -> io::Result<()> {
        line.clear();
        let mut limited = (&mut self.stream).take(MAX_LINE);
        match timeout(self.idle, limited.read_until(b'\n', line)).await?? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            _ => Ok(()),
        }
    }

    /// Reads a mail up to its closing dot. One that cannot be kept is read on for as long again,
    /// because a client that is cut off takes that for a passing fault and tries for days.
    pub async fn data(&mut self, limit: usize, memory: &MailMemory) -> io::Result<Data> {
        let mut data = Data::Whole(memory.buffer(limit));
        let (mut line, mut size) = (Vec::new(), 0);
        // Only CR LF starts a line. To take a bare line feed would let one mail smuggle another.
        let mut ending = *b"\r\n";
        loop {
            // One read may bring thousands of lines, and other tasks must get their turn.
            consume_budget().await;
            self.line(&mut line).await?;
            let text = match line.strip_prefix(b".").filter(|_| &ending == b"\r\n") {
                Some(b"\r\n") => return Ok(data),
                Some(unstuffed) => unstuffed,
                None => &line,
            };
            ending = line.last_chunk().copied().unwrap_or([ending[1], line[0]]);
            size += text.len();
            if size > 2 * limit {
                return Err(io::ErrorKind::FileTooLarge.into());
            } else if size > limit {
                data = Data::TooLarge;
            } else if let Data::Whole(mail) = &mut data
                && mail.push(text).is_err()
            {
                data = Data::NoMemory;
            }
        }
    }

    /// Whatever the client sent ahead of the handshake is dropped, so it cannot pass as encrypted.
    pub async fn start_tls(self, acceptor: &TlsAcceptor) -> io::Result<Self> {
        let stream = timeout(self.idle, acceptor.accept(self.stream.into_inner())).await??;
        Ok(Self::new(Box::new(stream), self.idle))
    }
}
