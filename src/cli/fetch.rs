//! Reading what a server answers, as from one that may be hostile.

use std::time::Duration;

use reqwest::{ClientBuilder, Response};
use url::Url;

use crate::record::MAX_BYTES;

pub const PATIENCE: Duration = Duration::from_secs(60);

/// A client for `url`. Plain HTTP needs no certificates, and loading them is most of a short run.
pub fn client_for(url: &Url) -> ClientBuilder {
    let builder = reqwest::Client::builder();
    if url.scheme() == "http" { builder.tls_certs_only([]) } else { builder }
}

/// Reads little more than the largest record, which is enough for a larger one to be refused.
pub async fn body(mut response: Response) -> reqwest::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() <= MAX_BYTES
        && let Some(chunk) = response.chunk().await?
    {
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

/// The innermost cause, which is the one that says what went wrong.
pub fn cause(error: &reqwest::Error) -> String {
    let chain = std::iter::successors(Some(error as &dyn std::error::Error), |e| e.source());
    chain.last().unwrap_or(error).to_string()
}
