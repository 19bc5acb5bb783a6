//! `login` and `email`: who the player is, and how they get back in.

use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::{
    home::{Account, Home},
    last_part,
    remote::Remote,
    session::Session,
};
use crate::{
    cli::{Failure, ask, print_lines},
    record::PublicKey,
};

pub const KEEP_A_WAY_IN: &str = "This recovery phrase does not sign you in. So that you can get back in \
    if you lose this device's files, add an address: sealpost email ADDRESS";
pub const WAY_BACK_IN: &str = "run sealpost login SERVER with no --name, and give it a token or a \
    sign-in link. If you added an address, sign in with it on the site and make a token in \
    Settings. If not, ask the server's operator for a sign-in link";

#[derive(clap::Args)]
pub struct LoginArgs {
    /// The server, such as https://play.example.org
    server: String,
    /// Sign up with this handle, or go back to it. Without it you are asked for an API token or a sign-in link
    #[arg(long, value_name = "HANDLE")]
    name: Option<String>,
}

#[derive(Deserialize)]
struct Player {
    handle: String,
    token: Option<String>,
}

#[derive(Deserialize)]
struct Key {
    key: PublicKey,
}

pub async fn login(home: Home, args: LoginArgs) -> Result<(), Failure> {
    let server =
        args.server.trim().parse().ok().filter(|url: &Url| url.scheme().starts_with("http"));
    let server = server.ok_or(Failure("a server's address begins https:// or http://".into()))?;
    let stranger = Remote::new(server.as_str(), None)?;
    let Key { key } = stranger.get("/key").await?;
    let token = match &args.name {
        None => ask_for_token()?,
        Some(name) => match home.account_at(&server, name)? {
            Some(account) => account.token,
            None => sign_up(&stranger, name).await?,
        },
    };
    let Player { handle, .. } = Remote::new(server.as_str(), Some(&token))?.get("/me").await?;

    let before = home.accounts()?.into_iter().rfind(|account| account.server == server.as_str());
    if let Some(Account { key: old, .. }) = before.filter(|account| account.key != key) {
        print_lines([format!("WARNING: this server's key has changed. It was {old}.")]);
    }
    let greeting = format!("You are {handle} at {server}, whose key is {key}.");
    home.add_account(&Account { server: server.into(), handle, token, key })?;
    print_lines([greeting]);
    Ok(())
}

fn ask_for_token() -> Result<String, Failure> {
    match last_part(&ask("An API token from the site's Settings, or a sign-in link:")?) {
        "" => Err(Failure(format!(
            "no token was given. To sign up, add --name HANDLE. To get back in, {WAY_BACK_IN}"
        ))),
        token => Ok(token.into()),
    }
}

/// Gives the new player's token.
async fn sign_up(stranger: &Remote, handle: &str) -> Result<String, Failure> {
    let new = stranger.post::<Player>("/players", json!({"handle": handle})).await;
    let new = new.map_err(|Failure(why)| match why.contains("handle is taken") {
        true => Failure(format!("{why} Or, if it is yours, {WAY_BACK_IN}")),
        false => Failure(why),
    })?;
    eprintln!("{KEEP_A_WAY_IN}");
    Ok(new.token.unwrap_or_default())
}

#[derive(clap::Args)]
pub struct EmailArgs {
    /// Your mail address
    address: String,
}

pub async fn email(session: Session, EmailArgs { address }: EmailArgs) -> Result<(), Failure> {
    session.remote.put("/me/email", json!({"email": address})).await?;
    print_lines([format!("A mail is on its way to {address}. Follow its link within a day.")]);
    Ok(())
}
