//! Where a model is served, and the address and headers that follow from that.

use reqwest::Url;
use reqwest::header::{ACCEPT, HeaderMap, HeaderValue};
use serde_json::{Map, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// The provider `openai`, which covers every compatible server.
    ChatCompletions,
    /// The provider `openai-responses`.
    Responses,
    /// The provider `anthropic`.
    Messages,
}

/// It holds the key, so it has no `Debug`.
#[derive(Clone)]
pub struct Endpoint {
    pub api: Api,
    pub model: String,
    /// The provider's own address when absent.
    pub base_url: Option<String>,
    pub key: Option<String>,
    /// Added to every request's body as given.
    pub params: Map<String, Value>,
}

/// No variant repeats the key or the base URL, whose query may hold a secret.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("the base URL is not an HTTP address; write it like `http://127.0.0.1:8080/v1`")]
    BaseUrl,
    #[error("the key has a character that cannot go in an HTTP header; set its variable again")]
    Key,
    #[error("`params` cannot set `{0}`, which Aftermath controls; remove it")]
    ReservedParam(&'static str),
    #[error("cannot set up an HTTP client; check that the system has CA certificates")]
    Http(#[source] reqwest::Error),
}

impl Endpoint {
    pub(crate) fn check_params(&self) -> Result<(), SetupError> {
        let conversation = ["model", "messages", "input", "system", "instructions", "tools"];
        let given = conversation.into_iter().find(|name| self.params.contains_key(*name));
        // Either switch would make the reply something other than a finished answer.
        let is_on = |name: &&str| self.params.get(*name) == Some(&Value::Bool(true));
        let reserved = given.or(["stream", "background"].into_iter().find(is_on));
        reserved.map_or(Ok(()), |name| Err(SetupError::ReservedParam(name)))
    }

    pub(crate) fn url(&self) -> Result<Url, SetupError> {
        let (default, route) = match self.api {
            Api::ChatCompletions => ("https://api.openai.com/v1", "/chat/completions"),
            Api::Responses => ("https://api.openai.com/v1", "/responses"),
            Api::Messages => ("https://api.anthropic.com", "/messages"),
        };
        let mut url = Url::parse(self.base_url.as_deref().unwrap_or(default))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or(SetupError::BaseUrl)?;
        let mut path = url.path().trim_end_matches('/').to_owned();
        if !path.ends_with(route) {
            // Anthropic's clients take a base without the version, OpenAI's a base with it.
            if self.api == Api::Messages && !path.ends_with("/v1") {
                path.push_str("/v1");
            }
            path.push_str(route);
        }
        url.set_path(&path);
        Ok(url)
    }

    /// A key read from a file often ends in a newline.
    pub(crate) fn trimmed_key(&self) -> Option<&str> {
        self.key.as_deref().map(str::trim).filter(|key| !key.is_empty())
    }

    pub(crate) fn headers(&self, url: &Url) -> Result<HeaderMap, SetupError> {
        let mut headers = HeaderMap::new();
        headers.insert(ACCEPT, HeaderValue::from_static("application/json"));
        if self.api == Api::Messages {
            headers.insert("anthropic-version", HeaderValue::from_static(self.anthropic_version()));
        }
        if let Some(key) = self.trimmed_key() {
            headers.insert("authorization", secret(&format!("Bearer {key}"))?);
            if self.api == Api::Messages {
                headers.insert("x-api-key", secret(key)?);
            } else if is_azure(url) {
                headers.insert("api-key", secret(key)?);
            }
        }
        Ok(headers)
    }

    /// The current version refuses sampling parameters even for models that honour them.
    fn anthropic_version(&self) -> &'static str {
        let samples =
            ["temperature", "top_p", "top_k"].iter().any(|p| self.params.contains_key(*p));
        if samples { "2023-06-01" } else { "2026-10-21" }
    }
}

fn secret(text: &str) -> Result<HeaderValue, SetupError> {
    let mut value =
        HeaderValue::from_str(text).ok().filter(|_| text.is_ascii()).ok_or(SetupError::Key)?;
    value.set_sensitive(true);
    Ok(value)
}

fn is_azure(url: &Url) -> bool {
    url.domain().is_some_and(|host| host.ends_with(".azure.com"))
        || url.path().contains("/openai/deployments/")
        || url.query_pairs().any(|(name, _)| name == "api-version")
}
