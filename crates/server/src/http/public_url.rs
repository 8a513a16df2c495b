//! `--public-url`: where clients reach a server that is behind a proxy.

use std::str::FromStr;

use axum::http::{Uri, uri::Authority};

/// The first segments of the server's own paths.
const OWN_SEGMENTS: [&str; 12] = [
    "api",
    "arena.schema.json",
    "assets",
    "docs",
    "entities",
    "feel",
    "healthz",
    "llms.txt",
    "metrics",
    "openapi.json",
    "readyz",
    "watch",
];

#[derive(Debug, Clone)]
pub struct PublicUrl {
    pub(super) is_secure: bool,
    pub(super) authority: Authority,
    /// Empty, or a path with no slash at its end.
    pub(crate) prefix: String,
}

impl FromStr for PublicUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let example =
            || "write one like https://example.com or https://example.com/arena".to_owned();
        let url: Uri = text.trim().parse().map_err(|_| example())?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (url.scheme_str(), url.authority())
        else {
            return Err(example());
        };
        let prefix = url.path().trim_end_matches('/');
        let is_plain = |segment: &str| {
            !segment.trim_matches('.').is_empty()
                && segment
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte))
        };
        if text.contains(['?', '#', '@']) || !prefix.split('/').skip(1).all(is_plain) {
            return Err(example() + ", with only letters, digits and `-._~` in its path");
        }
        if let Some(first) = prefix.split('/').nth(1).filter(|first| OWN_SEGMENTS.contains(first)) {
            return Err(format!(
                "the server has a route /{first} of its own; choose another prefix"
            ));
        }
        // A browser leaves the usual port out of `Origin`.
        let usual_port = if scheme == "https" { ":443" } else { ":80" };
        let authority =
            authority.as_str().trim_end_matches(usual_port).parse().map_err(|_| example())?;
        Ok(Self { is_secure: scheme == "https", authority, prefix: prefix.into() })
    }
}

impl PublicUrl {
    /// With no slash at its end.
    pub fn text(&self) -> String {
        format!(
            "{}://{}{}",
            if self.is_secure { "https" } else { "http" },
            self.authority,
            self.prefix
        )
    }
}
