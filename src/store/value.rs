//! The three kinds of column, and the crate's types as they go into them and come back.

use std::{fmt::Display, str::FromStr};

use jiff::Timestamp;
use sqlx::{Arguments, Database, Decode, Encode, Type, error::BoxDynError};

use crate::{
    seal::{GameId, Seat},
    table::PlayerId,
};

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Int(Option<i64>),
    Text(Option<String>),
    Bytes(Vec<u8>),
}

macro_rules! into_value {
    ($($type:ty => |$it:ident| $value:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($it: $type) -> Self {
                $value
            }
        }
    )*};
}

into_value! {
    i64 => |it| Self::Int(Some(it));
    usize => |it| Self::from(it as i64);
    u32 => |it| Self::from(i64::from(it));
    bool => |it| Self::from(i64::from(it));
    Seat => |it| Self::from(it as i64);
    PlayerId => |it| Self::from(it.0);
    Option<PlayerId> => |it| Self::Int(it.map(|player| player.0));
    Option<Seat> => |it| Self::Int(it.map(|seat| seat as i64));
    Timestamp => |it| Self::from(it.as_millisecond());
    Option<Timestamp> => |it| Self::Int(it.map(Timestamp::as_millisecond));
    String => |it| Self::Text(Some(it));
    Option<String> => |it| Self::Text(it);
    &str => |it| Self::from(it.to_owned());
    GameId => |it| Self::from(it.as_str());
    Vec<u8> => |it| Self::Bytes(it);
    &[u8] => |it| Self::Bytes(it.to_vec());
}

/// Arguments for a statement on `_pool`, which only tells the kind of database.
pub(super) fn bind<'v, DB: Database>(
    _pool: &sqlx::Pool<DB>,
    values: impl IntoIterator<Item = &'v Value>,
) -> Result<DB::Arguments, sqlx::Error>
where
    for<'a> Option<i64>: Encode<'a, DB> + Type<DB>,
    for<'a> Option<&'a str>: Encode<'a, DB> + Type<DB>,
    for<'a> &'a [u8]: Encode<'a, DB> + Type<DB>,
{
    let mut arguments = DB::Arguments::default();
    for value in values {
        match value {
            Value::Int(int) => arguments.add(*int),
            Value::Text(text) => arguments.add(text.as_deref()),
            Value::Bytes(bytes) => arguments.add(&bytes[..]),
        }
        .map_err(sqlx::Error::Encode)?;
    }
    Ok(arguments)
}

/// Reads a column of one kind as a type of ours.
macro_rules! from_column {
    ($(impl[$($generics:tt)*] $type:ty: $column:ty => $read:expr;)*) => {$(
        impl<DB: Database, $($generics)*> Type<DB> for $type
        where
            $column: Type<DB>,
        {
            fn type_info() -> DB::TypeInfo {
                <$column>::type_info()
            }

            fn compatible(info: &DB::TypeInfo) -> bool {
                <$column>::compatible(info)
            }
        }

        impl<'r, DB: Database, $($generics)*> Decode<'r, DB> for $type
        where
            $column: Decode<'r, DB>,
        {
            fn decode(value: DB::ValueRef<'r>) -> Result<Self, BoxDynError> {
                ($read)(<$column>::decode(value)?)
            }
        }
    )*};
}

/// A `BIGINT` of milliseconds.
pub(super) struct Millis(pub Timestamp);

/// A `TEXT` that reads as a `T`.
pub(super) struct Parsed<T>(pub T);

from_column! {
    impl[] Millis: i64 => |millis| Ok(Self(Timestamp::from_millisecond(millis)?));
    impl[] PlayerId: i64 => |id| Ok(Self(id));
    impl[] Seat: i64 => |place| seat(place).ok_or("there is no such seat".into());
    impl[T: FromStr<Err: Display>] Parsed<T>: String
        => |text: String| text.parse().map(Self).map_err(|error: T::Err| error.to_string().into());
}

pub(super) fn seat(place: i64) -> Option<Seat> {
    Seat::ALL.get(usize::try_from(place).ok()?).copied()
}

/// An enum that is stored, and serialised, as a word.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::seal::Malformed;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                match word {
                    $($word => Ok(Self::$variant),)*
                    _ => Err($crate::seal::Malformed(concat!("it must be one of:" $(, " ", $word)*))),
                }
            }
        }
    };
}
pub(super) use words;
