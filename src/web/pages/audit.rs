//! Auditing a record that a visitor uploads.

use askama::Template;
use axum::{Router, extract::Request, http::header::CONTENT_TYPE, routing::get};
use multer::{Constraints, Multipart, SizeLimit};
use tokio::sync::Semaphore;

use super::{
    reply::{Frame, Reply},
    story::Excerpt,
    visitor::Visitor,
};
use crate::{
    audit::{Evidence, Report, audit, receipts_in_file},
    moderator::{Error, Limit, Moderator, Result},
    record::{self, Unreadable},
};

/// Some 25,000 moves.
const MAX_UPLOAD: u64 = 4 << 20;

/// Each costs a check of its signature, and a line on the page.
const MAX_RECEIPTS: usize = 1000;

/// Uploads that are in memory at once. The others wait before any of their body is read.
static UPLOADS: Semaphore = Semaphore::const_new(4);
/// Strangers' audits take turns, so that they never have more than one core.
static AUDITOR: Semaphore = Semaphore::const_new(1);

pub fn router() -> Router<Moderator> {
    Router::new().route("/audit", get(show_form).post(audit_upload))
}

#[derive(Template)]
#[template(path = "pages/audit.html")]
struct AuditPage {
    frame: Frame,
    report: Option<Report>,
    /// Whether the record names this server's key.
    is_ours: bool,
}

#[derive(Default)]
struct Upload {
    record: Vec<u8>,
    receipt: Vec<u8>,
    key: Vec<u8>,
}

async fn show_form(visitor: Visitor) -> Reply {
    let page = AuditPage { frame: visitor.frame(), report: None, is_ours: false };
    page.frame.show(&page)
}

async fn audit_upload(visitor: Visitor, request: Request) -> Reply {
    let (frame, report) = match report_on(&visitor, request).await {
        Ok(report) => (visitor.frame(), Some(report)),
        Err(refusal) => (visitor.frame().after(Err(refusal)), None),
    };
    let is_ours =
        report.as_ref().and_then(|report| report.key) == Some(visitor.moderator.public_key());
    let page = AuditPage { frame, report, is_ours };
    page.frame.show(&page)
}

async fn report_on(visitor: &Visitor, request: Request) -> Result<Report> {
    visitor.moderator.limit(Limit::Audits, visitor.client)?;
    let place = UPLOADS.acquire().await;
    let upload = receive(request).await.map_err(|error| {
        Error::Invalid(match error {
            multer::Error::StreamSizeExceeded { .. } => format!(
                "This page takes up to {} MiB. For a larger record, run: sealpost audit FILE",
                MAX_UPLOAD >> 20
            ),
            _ => "The upload did not arrive whole. Choose the file again.".into(),
        })
    })?;
    let turn = AUDITOR.acquire().await;
    let judged = tokio::task::spawn_blocking(move || (upload.judge(), turn, place).0).await;
    judged.unwrap_or_else(|error| Err(error.to_string())).map_err(Error::Invalid)
}

async fn receive(request: Request) -> multer::Result<Upload> {
    let kind = request.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    let boundary = multer::parse_boundary(kind.unwrap_or_default())?;
    let limit = Constraints::new().size_limit(SizeLimit::new().whole_stream(MAX_UPLOAD));
    let mut form =
        Multipart::with_constraints(request.into_body().into_data_stream(), boundary, limit);
    let mut upload = Upload::default();
    while let Some(field) = form.next_field().await? {
        let part = match field.name() {
            Some("record") => &mut upload.record,
            Some("receipt") => &mut upload.receipt,
            Some("key") => &mut upload.key,
            _ => continue,
        };
        *part = field.bytes().await?.into();
    }
    Ok(upload)
}

impl Upload {
    fn judge(&self) -> Result<Report, String> {
        let unreadable = |why| format!("That file cannot be audited: {why}.");
        let receipts = receipts_in_file(&self.receipt).map_err(unreadable)?;
        if receipts.len() > MAX_RECEIPTS {
            return Err(unreadable(Unreadable::TooManyReceipts(MAX_RECEIPTS)));
        }
        let key = String::from_utf8_lossy(&self.key);
        let key = (!key.trim().is_empty()).then(|| key.parse()).transpose();
        let evidence =
            Evidence { receipts, key: key.map_err(|why| format!("That is no key: {why}."))? };
        let text = record::decode(&self.record).map_err(unreadable)?;
        let report = audit(&text, &evidence).map_err(unreadable)?;
        let has_receipt = evidence.receipts.iter().any(|receipt| Some(receipt.game) == report.id);
        if report.is_sound() && !self.receipt.is_empty() && !has_receipt {
            return Err("The second file has no receipt for this game. A receipt is a line that begins sealpost-receipt-v1.".into());
        }
        Ok(report)
    }
}
