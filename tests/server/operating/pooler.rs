//! PostgreSQL behind PgBouncer, in session mode and otherwise as it comes.
#![cfg(unix)]

use std::{
    fs::{self, Permissions},
    os::unix::fs::{MetadataExt, PermissionsExt},
    process::{Child, Command},
};

use tempfile::TempDir;
use url::Url;

use super::rig::{Node, Postgres, eventually, program, succeeds};
use crate::app::Storage;

struct PgBouncer {
    child: Child,
    _folder: TempDir,
}

impl PgBouncer {
    /// Puts itself between this storage's users and its database.
    async fn before(storage: &mut Storage) -> Self {
        let mut url: Url = storage.database_url.as_ref().unwrap().parse().unwrap();
        let server = url.query_pairs().find(|(name, _)| name == "host").unwrap().1.into_owned();
        let folder = TempDir::new().unwrap();
        fs::set_permissions(&folder, Permissions::from_mode(0o777)).unwrap();
        let (own, file) = (folder.path().display(), folder.path().join("pgbouncer.ini"));
        let settings = format!(
            "[databases]\n* = host={server} user=sealpost\n[pgbouncer]\npool_mode = session\n\
             auth_type = any\nunix_socket_dir = {own}\nlisten_port = 5432\n"
        );
        fs::write(&file, settings).unwrap();
        let mut command = Command::new("/usr/sbin/pgbouncer");
        // It refuses to run as root.
        if fs::metadata(&file).unwrap().uid() == 0 {
            command.arg("--user=nobody");
        }
        let child = command.arg("--quiet").arg(file).spawn().unwrap();
        let socket = folder.path().join(".s.PGSQL.5432");
        url.set_query(Some(&format!("host={own}")));
        storage.database_url = Some(url.into());
        let pooler = Self { child, _folder: folder };
        eventually("it listens", async || tokio::net::UnixStream::connect(&socket).await.ok())
            .await;
        pooler
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL and PgBouncer"]
async fn a_server_plays_restarts_and_is_backed_up_through_pgbouncer() {
    let postgres = Postgres::new();
    let mut storage = postgres.storage().await;
    let _pooler = PgBouncer::before(&mut storage).await;
    let node = Node::start(&storage, &[]);
    let game = node.game().await;
    game.play("e4 e5").await;
    node.stop().await;

    // These are given the connections that the first one used.
    let [one, two] = Node::several(&storage, &[]);
    one.reach(&game).play("d4 d5").await;
    assert_eq!(two.reach(&game).white.view().await["turn"], 4);
    let file = storage.folder().join("backup.jsonl");
    succeeds(program(&storage, &["backup", file.to_str().unwrap()]));
    assert!(fs::read_to_string(file).unwrap().contains(&game.id));
}
