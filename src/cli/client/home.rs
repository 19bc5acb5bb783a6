//! The client's own files, which only their owner can read. Each list is only added to.

use std::{
    fs::{self, OpenOptions},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{
    cli::{
        Failure,
        storage::{make_private_folder, sync_folder},
    },
    record::{Closing, PublicKey},
    seal::{GameId, Opening, Phrase},
};

#[derive(clap::Args)]
pub struct Home {
    /// The folder of your token, recovery phrase, openings and receipts [default: ~/.config/sealpost]
    #[arg(long = "home", env = "SEALPOST_HOME", value_name = "FOLDER")]
    folder: Option<PathBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Account {
    pub server: String,
    pub handle: String,
    pub token: String,
    /// The server's key as it was at sign-in.
    pub key: PublicKey,
}

impl Home {
    fn path(&self, name: &str) -> Result<PathBuf, Failure> {
        let config = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
        let config = config.filter(|path| path.is_absolute());
        let usual = config.or_else(|| Some(std::env::home_dir()?.join(".config")));
        let folder = self.folder.clone().or_else(|| Some(usual?.join("sealpost")));
        Ok(folder
            .ok_or(Failure("you have no home folder. Give one with --home".into()))?
            .join(name))
    }

    /// One of a game's files. They go by its id alone, so that no other server can pass off its own
    /// game as this one.
    pub fn game_file(&self, id: GameId, name: &str) -> Result<PathBuf, Failure> {
        Ok(self.path("games")?.join(id.as_str()).join(name))
    }

    /// Every sign-in so far. The last is the one in use.
    pub fn accounts(&self) -> Result<Vec<Account>, Failure> {
        read(&self.path("accounts")?, |line| serde_json::from_str(line).ok())
    }

    pub fn account(&self) -> Result<Account, Failure> {
        self.accounts()?.pop().ok_or(Failure(
            "you are not signed in. Run: sealpost login SERVER --name HANDLE".into(),
        ))
    }

    pub fn account_at(&self, server: &Url, handle: &str) -> Result<Option<Account>, Failure> {
        let is_it = |account: &Account| {
            account.server == server.as_str() && account.handle.eq_ignore_ascii_case(handle)
        };
        Ok(self.accounts()?.into_iter().rfind(is_it))
    }

    pub fn add_account(&self, account: &Account) -> Result<(), Failure> {
        add(&self.path("accounts")?, &serde_json::json!(account).to_string())
    }

    /// New seals use the first.
    pub fn phrases(&self) -> Result<Vec<Phrase>, Failure> {
        read(&self.path("phrases")?, |line| line.parse().ok())
    }

    pub fn put_phrases_first(&self, first: &[Phrase]) -> Result<(), Failure> {
        let (path, kept) = (self.path("phrases")?, self.phrases()?);
        let all = first.iter().chain(kept.iter().filter(|phrase| !first.contains(phrase)));
        let text: String = all.flat_map(|phrase| [phrase.written(), "\n"]).collect();
        write(&path, |folder| {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
            sync_folder(folder)
        })
    }

    pub fn openings(&self, id: GameId) -> Result<Vec<Opening>, Failure> {
        read(&self.game_file(id, "openings")?, |line| line.parse().ok())
    }

    pub fn add_opening(&self, opening: &Opening) -> Result<(), Failure> {
        add(&self.game_file(opening.game, "openings")?, &opening.line())
    }

    pub fn receipts(&self, id: GameId) -> Result<Vec<Closing>, Failure> {
        read(&self.game_file(id, "receipts")?, |line| serde_json::from_str(line).ok())
    }

    pub fn add_receipt(&self, kept: &Closing) -> Result<(), Failure> {
        add(&self.game_file(kept.receipt.game, "receipts")?, &serde_json::json!(kept).to_string())
    }

    /// Saves a copy of a record in place of the last, whole or not at all.
    pub fn save_record(&self, id: GameId, name: &str, record: &str) -> Result<PathBuf, Failure> {
        let path = self.game_file(id, name)?;
        if fs::read(&path).is_ok_and(|last| last == record.as_bytes()) {
            return Ok(path);
        }
        write(&path, |folder| {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(record.as_bytes())?;
            Ok(file.persist(&path).map(drop)?)
        })?;
        Ok(path)
    }
}

fn read<T>(path: &Path, parse: impl Fn(&str) -> Option<T>) -> Result<Vec<T>, Failure> {
    let shown = path.display();
    let text = match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read.map_err(|error| Failure(format!("cannot read {shown}: {error}")))?,
    };
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    let damaged =
        |number| Failure(format!("line {number} of {shown} is damaged. Mend or remove it"));
    lines
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(number, line)| parse(line).ok_or_else(|| damaged(number)))
        .collect()
}

/// Adds a line, which is on disk before anything that relies on it is sent.
fn add(path: &Path, line: &str) -> Result<(), Failure> {
    write(path, |_| {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.create(true).append(true).open(path)?;
        // An editor may have left the last line without its end.
        let gap = if fs::read(path)?.last().is_some_and(|&end| end != b'\n') { "\n" } else { "" };
        file.write_all(format!("{gap}{line}\n").as_bytes())?;
        file.sync_all()
    })
}

fn write(path: &Path, work: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), Failure> {
    let folder = path.parent().unwrap_or(path);
    make_private_folder(folder).and_then(|()| work(folder)).map_err(|error| {
        Failure(format!("cannot write {}: {error}. Choose a folder with --home", path.display()))
    })
}
