//! `POST /mail/inbound`: the way in for hosted inbound services.

mod forms;
mod json;
mod posted;

use std::sync::{Arc, Once};

use axum::{
    Router,
    body::{Body, HttpBody},
    extract::{Query, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::post,
};
use data_encoding::BASE64;
use futures_util::StreamExt;
use posted::{NoMail, Posted};
use sha2::{Digest, Sha256};
use tokio::task::spawn_blocking;

use crate::mail::{
    Inbox, MAX_MAIL_BYTES,
    memory::{Buffer, LARGE_POOL, MailMemory},
};

/// A post is larger than its mail, by its encoding and its other fields.
const MAX_POST_BYTES: usize = LARGE_POOL;

struct Endpoint<I> {
    inbox: Arc<I>,
    /// Hashes are compared, so that the time that it takes tells nothing of the secret.
    secret_hash: [u8; 32],
    memory: MailMemory,
    wrong_secret: Once,
}

pub fn router<I: Inbox>(inbox: Arc<I>, secret: &str, memory: MailMemory) -> Router {
    let endpoint = Endpoint {
        inbox,
        secret_hash: Sha256::digest(secret).into(),
        memory,
        wrong_secret: Once::new(),
    };
    Router::new()
        .route("/mail/inbound", post(take_post::<I>))
        // Mailgun posts the raw mail only to an address that ends in "mime".
        .route("/mail/inbound/mime", post(take_post::<I>))
        .with_state(Arc::new(endpoint))
}

enum NotTaken {
    WrongSecret,
    TooLarge,
    NoMail(NoMail),
    /// Every service sends a mail again after a 503.
    TryLater,
}

impl IntoResponse for NotTaken {
    fn into_response(self) -> Response {
        let (status, why) = match self {
            Self::WrongSecret => {
                // SNS gives its password only after this challenge.
                let challenge = [(header::WWW_AUTHENTICATE, "Basic realm=\"mail\"")];
                let why = "Give the server's --inbound-secret.\n";
                return (StatusCode::UNAUTHORIZED, challenge, why).into_response();
            }
            Self::TryLater => {
                let (retry, why) = ([(header::RETRY_AFTER, "60")], "Send it again later.\n");
                return (StatusCode::SERVICE_UNAVAILABLE, retry, why).into_response();
            }
            Self::TooLarge => {
                let (mail, post) = (MAX_MAIL_BYTES >> 20, MAX_POST_BYTES >> 20);
                let why = format!("A mail is at most {mail} MiB, in a post of at most {post} MiB.");
                (StatusCode::PAYLOAD_TOO_LARGE, why)
            }
            // This is the one status at which Mailgun stops sending the same form again.
            Self::NoMail(why @ NoMail::Form) => (StatusCode::NOT_ACCEPTABLE, why.to_string()),
            Self::NoMail(why) => (StatusCode::UNPROCESSABLE_ENTITY, why.to_string()),
        };
        tracing::error!(why, "refused a post of the inbound mail service");
        (status, why + "\n").into_response()
    }
}

#[derive(serde::Deserialize)]
struct Envelope {
    /// The envelope's recipient, for a service that gives it nowhere else.
    to: Option<String>,
}

async fn take_post<I: Inbox>(
    State(endpoint): State<Arc<Endpoint<I>>>,
    Query(envelope): Query<Envelope>,
    headers: HeaderMap,
    body: Body,
) -> Result<&'static str, NotTaken> {
    let secret = given_secret(&headers).ok_or(NotTaken::WrongSecret)?;
    if Sha256::digest(secret)[..] != endpoint.secret_hash {
        // Only once, since anyone can cause it.
        endpoint.wrong_secret.call_once(|| {
            tracing::warn!("refused a post to /mail/inbound whose secret is not --inbound-secret")
        });
        return Err(NotTaken::WrongSecret);
    }
    let (bytes, share) = read_body(body, &endpoint.memory).await?.finish();
    let kind = headers.get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    let kind = kind.unwrap_or_default().to_owned();
    let reading = spawn_blocking(move || (Posted::read(bytes, &kind), share));
    let (posted, _share) = reading.await.map_err(|_| NotTaken::TryLater)?;
    let mut delivery = match posted.map_err(NotTaken::NoMail)? {
        Posted::Mail(delivery) if delivery.raw.len() > MAX_MAIL_BYTES => Err(NotTaken::TooLarge)?,
        Posted::Mail(delivery) => delivery,
        Posted::Subscription(url) => {
            // A post could name any address, so the server does not open it.
            tracing::warn!(%url, "to confirm the subscription to Amazon SNS, open this address");
            return Ok("The operator will find the address to confirm in the log.\n");
        }
    };
    // In a query, a plus that was not escaped reads as a space.
    delivery.recipients.extend(envelope.to.map(|to| to.replace(' ', "+")));
    endpoint.inbox.receive(delivery).await.map(|_| "Taken.\n").map_err(|error| {
        tracing::error!(%error, "could not handle a mail, and asked for it again");
        NotTaken::TryLater
    })
}

/// A bearer token or, for a service that takes only a URL, the password of basic authentication.
fn given_secret(headers: &HeaderMap) -> Option<Vec<u8>> {
    let (scheme, credentials) =
        headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    match scheme.to_ascii_lowercase().as_str() {
        "bearer" => Some(credentials.into()),
        "basic" => {
            let pair = BASE64.decode(credentials.as_bytes()).ok()?;
            pair.splitn(2, |&byte| byte == b':').nth(1).map(Vec::from)
        }
        _ => None,
    }
}

/// A post that there is no memory for is still read to its end, so that its sender sees the answer.
async fn read_body(body: Body, memory: &MailMemory) -> Result<Buffer, NotTaken> {
    let announced = body.size_hint().exact().unwrap_or(MAX_POST_BYTES as u64);
    if announced > MAX_POST_BYTES as u64 {
        return Err(NotTaken::TooLarge);
    }
    let (mut buffer, mut size) = (Some(memory.buffer(announced as usize)), 0);
    let mut chunks = body.into_data_stream();
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|_| NotTaken::TryLater)?;
        size += chunk.len();
        if size > MAX_POST_BYTES {
            return Err(NotTaken::TooLarge);
        }
        buffer.take_if(|buffer| buffer.push(&chunk).is_err());
    }
    buffer.ok_or(NotTaken::TryLater)
}
