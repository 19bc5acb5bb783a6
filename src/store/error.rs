/// What a change took for granted that had stopped being true.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Conflict {
    /// Something was changed meanwhile, so the decision must be made again.
    MovedOn,
    HandleTaken,
    HandleAlike,
    /// The mail or the link has been acted on already.
    AlreadyDone,
}

/// It never holds a statement's arguments, so it may be logged.
#[derive(Debug, Clone, thiserror::Error)]
pub enum StoreError {
    #[error("a concurrent change came first: {0:?}")]
    Conflict(Conflict),
    #[error("the database's disk is full")]
    Full,
    #[error("the database is locked by another program")]
    Locked,
    #[error("the database cannot be reached: {0}")]
    Unreachable(String),
    /// The database gave up one statement or transaction, and would take others.
    #[error("the database refused a statement: {0}")]
    Rejected(String),
    #[error(
        "the database was made by a newer version of sealpost, and has been left as it is. Run that version"
    )]
    TooNew,
    /// One row does not hold what it should, and the rest of the database may be well.
    #[error("{0} is malformed")]
    Malformed(String),
    #[error("the database failed: {0}")]
    Failed(String),
}

impl StoreError {
    /// Whether the database would have failed anyone, and not just this change or this row.
    pub(super) fn is_outage(&self) -> bool {
        matches!(self, Self::Full | Self::Locked | Self::Unreachable(_) | Self::Failed(_))
    }

    pub(super) fn stopping() -> Self {
        Self::Unreachable("the server is stopping".into())
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        let sqlx::Error::Database(database) = &error else {
            return match error {
                sqlx::Error::Io(_)
                | sqlx::Error::Tls(_)
                | sqlx::Error::PoolTimedOut
                | sqlx::Error::PoolClosed => Self::Unreachable(error.to_string()),
                sqlx::Error::ColumnDecode { index, .. } => {
                    Self::Malformed(format!("column {index} of a row"))
                }
                _ => Self::Failed(error.to_string()),
            };
        };
        let (code, message) = (database.code().unwrap_or_default(), database.message().to_owned());
        if database.try_downcast_ref::<sqlx::sqlite::SqliteError>().is_some() {
            // The low byte of an extended result code is its primary code.
            return match code.parse::<u32>().map(|code| code & 0xff) {
                Ok(5 | 6) => Self::Locked,
                Ok(13) => Self::Full,
                Ok(19) => Self::Rejected(message),
                _ => Self::Failed(message),
            };
        }
        // The first two characters of a SQLSTATE are its class.
        match (&*code, code.get(..2)) {
            ("53100", _) => Self::Full,
            ("55P03", _) => Self::Locked,
            // Two nodes took the same games in opposite orders, and the other was let through.
            ("40P01", _) => Self::Conflict(Conflict::MovedOn),
            (_, Some("21" | "22" | "23" | "40")) => Self::Rejected(message),
            (_, Some("08" | "57")) => Self::Unreachable(message),
            _ => Self::Failed(message),
        }
    }
}

impl From<sqlx::migrate::MigrateError> for StoreError {
    fn from(error: sqlx::migrate::MigrateError) -> Self {
        use sqlx::migrate::MigrateError::*;
        match error {
            VersionMissing(_) => Self::TooNew,
            Execute(error) | ExecuteMigration(error, _) => error.into(),
            other => Self::Failed(other.to_string()),
        }
    }
}
