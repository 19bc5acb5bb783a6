//! What `kill -9` cannot show, since it spares the system's cache: that a move is on the disk
//! before it is answered. This watches the system calls of the real binary.
#![cfg(target_os = "linux")]

use std::process::Command;

use tempfile::NamedTempFile;

use super::rig::{Node, eventually};
use crate::app::Storage;

const CALLS: &str = "read,recvfrom,write,writev,sendto,pwrite64,fsync,fdatasync";

/// A server under strace, and its trace.
fn traced(storage: &Storage) -> (Node, NamedTempFile) {
    let (trace, server) = (NamedTempFile::new().unwrap(), Node::command(storage, &[]));
    let mut strace = Command::new("strace");
    // With -D the server is our child, and strace ends when it does. With -y files are named.
    strace.args(["-D", "-f", "-y", "-s", "64", "-e", &format!("trace={CALLS}"), "-o"]);
    strace.arg(trace.path()).arg(server.get_program()).args(server.get_args());
    (Node::run(strace), trace)
}

/// Whether, in these calls, SQLite's log is written and then a sync of it begins and succeeds.
fn writes_and_syncs_the_log(calls: &[&str]) -> bool {
    let is_log = |call: &str, name| call.contains(name) && call.contains("sealpost.db-wal>");
    let mut after = calls.iter().skip_while(|call| !is_log(call, "pwrite64("));
    let Some(sync) = after.find(|call| is_log(call, "sync(")) else { return false };
    // strace parts a call in two if another thread's comes between.
    let thread = sync.split(' ').next();
    let mut ends = [sync].into_iter().chain(after).filter(|call| call.split(' ').next() == thread);
    ends.find(|call| !call.ends_with("<unfinished ...>")).is_some_and(|end| end.ends_with("= 0"))
}

#[tokio::test]
#[ignore = "needs strace"]
async fn sqlite_syncs_each_move_before_it_is_answered() {
    let storage = Storage::on(None).await;
    let (node, trace) = traced(&storage);
    let game = node.game().await;
    let before = std::fs::read_to_string(trace.path()).unwrap().len();
    game.play("e4 e5 d4 d5 a3 a6").await;
    node.stop().await;
    let trace = eventually("strace has finished", async || {
        let trace = std::fs::read_to_string(trace.path()).unwrap();
        trace.contains("+++ exited").then_some(trace)
    })
    .await;

    let calls: Vec<&str> = trace[before..].lines().collect();
    let requests = calls.split(|call| call.contains("\"POST /api/v1/games/")).skip(1);
    let mut moves = 0;
    for request in requests {
        let answered = request.iter().position(|call| call.contains("\"HTTP/1.1 200")).unwrap();
        assert!(writes_and_syncs_the_log(&request[..answered]), "{}", request.join("\n"));
        moves += 1;
    }
    assert_eq!(moves, 6);
}
