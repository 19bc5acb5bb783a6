//! A form of a page, filled in as a browser would send it.

use reqwest::{Method, RequestBuilder};

use super::browser::Browser;

/// The markup of each form that posts, in a page or a template.
pub fn posting_forms(html: &str) -> impl Iterator<Item = &str> {
    let forms = html.split("<form").skip(1).filter_map(|rest| rest.split("</form>").next());
    forms.filter(|form| form.contains(r#" method="post""#))
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    tag.split('>').next()?.split_once(&format!(" {name}=\""))?.1.split('"').next()
}

#[derive(Clone)]
pub struct Form {
    pub action: String,
    pub fields: Vec<(String, String)>,
    is_multipart: bool,
}

impl Form {
    /// The first form that has `mark` in its markup, on the page that came from `address`.
    #[track_caller]
    pub fn on(page: &str, address: &str, mark: &str) -> Self {
        let form = posting_forms(page).find(|form| form.contains(mark));
        let form = form.unwrap_or_else(|| panic!("no form with {mark} in {page}"));
        let is_sent = |tag: &&str| {
            !matches!(attribute(tag, "type"), Some("radio" | "checkbox"))
                || tag.split('>').next().unwrap().contains(" checked")
        };
        let fields = form.split("<input").skip(1).filter(is_sent).filter_map(|tag| {
            Some((attribute(tag, "name")?.into(), attribute(tag, "value").unwrap_or("").into()))
        });
        Self {
            action: attribute(form, "action").unwrap_or(address).into(),
            fields: fields.collect(),
            is_multipart: attribute(form, "enctype").is_some(),
        }
    }

    /// Types into a field, or presses the button of that name.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.fields.retain(|field| field.0 != name);
        self.fields.push((name.into(), value.into()));
        self
    }

    pub fn request(&self, browser: &Browser) -> RequestBuilder {
        let request = browser.request(Method::POST, &self.action);
        if !self.is_multipart {
            return request.form(&self.fields);
        }
        let parts = self.fields.iter().map(|(name, value)| {
            format!("--B\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
        });
        let body = parts.collect::<String>() + "--B--\r\n";
        request.header("content-type", "multipart/form-data; boundary=B").body(body)
    }
}
