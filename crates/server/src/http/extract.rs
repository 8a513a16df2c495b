//! Reading the parts of a request, so that whatever is wrong with one is refused in the envelope.

use std::{
    convert::Infallible, error::Error as _, io, iter::successors, ops::RangeInclusive, str::FromStr,
};

use axum::{
    body::{Body, Bytes, HttpBody},
    extract::{FromRequestParts, Path},
    http::{header, request::Parts},
};
use serde::de::DeserializeOwned;
use tickpit_protocol::{Error, ErrorCode, FrameOptions, input::Input};
use tickpit_text::{quote, unknown};

use super::Refused;

pub(crate) const MAX_COMMAND_BYTES: usize = 16 * 1024;
pub(crate) const MAX_ARENA_BYTES: usize = 2 * 1024 * 1024;

/// The flag that every stream takes, to have its messages compressed.
pub(crate) const COMPACT: &str = "compact";

pub(crate) async fn read_bytes(body: Body, limit: usize) -> Result<Bytes, Error> {
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large(limit));
    }
    axum::body::to_bytes(body, limit).await.map_err(|error| {
        match successors(error.source(), |&cause| cause.source())
            .any(|cause| cause.is::<io::Error>())
        {
            true => ErrorCode::TimedOut.because("the body did not arrive in time; send it again"),
            false => too_large(limit),
        }
    })
}

pub(crate) fn too_large(limit: usize) -> Error {
    ErrorCode::TooLarge
        .because(format!("this is over the limit of {} KiB; send less", limit / 1024))
}

/// Reads a JSON body, whatever its `Content-Type` says.
pub(crate) async fn read_json<T: Input>(body: Body) -> Result<T, Error> {
    T::from_text(&read_bytes(body, MAX_COMMAND_BYTES).await?)
}

/// The decoded segments of the route.
pub(crate) struct Segments<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Segments<T> {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refused> {
        let path = Path::from_request_parts(parts, state).await.map_err(|_| {
            ErrorCode::InvalidRequest
                .because("the path is not UTF-8; percent-encode each name's UTF-8 bytes")
        });
        Ok(Self(path?.0))
    }
}

/// The token in the request's `Authorization` header.
pub(crate) fn bearer_token(parts: &Parts) -> Option<&str> {
    let value = str::from_utf8(parts.headers.get(header::AUTHORIZATION)?.as_bytes()).ok()?;
    let (scheme, token) = value.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub(crate) struct Query(Vec<(String, String)>);

impl<S: Sync> FromRequestParts<S> for Query {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::of(parts))
    }
}

impl Query {
    pub fn of(parts: &Parts) -> Self {
        // `streamUrl` has a query already, and people add their options to it with another `?`.
        let pieces = parts.uri.query().unwrap_or_default().split('?');
        Self(
            pieces
                .flat_map(|piece| form_urlencoded::parse(piece.as_bytes()).into_owned())
                .collect(),
        )
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// A list's items with commas between, however often the parameter was given.
    pub fn all(&self, name: &str) -> Option<String> {
        let values = self.0.iter().filter(|(key, _)| key == name).map(|(_, value)| value.clone());
        values.reduce(|list, more| format!("{list},{more}"))
    }

    /// Refuses any parameter that is not one of these.
    pub fn allow_only<'a>(
        &self,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<(), Error> {
        // `_` is what browsers' scripts add to get past a cache.
        let is_known =
            |name: &str| name == "_" || name == "token" || known.clone().any(|known| known == name);
        match self.0.iter().find(|(name, _)| !is_known(name)) {
            Some((name, _)) => {
                Err(ErrorCode::InvalidRequest.because(unknown("parameter", name, known)))
            }
            None => Ok(()),
        }
    }

    /// The frame options. Any parameter that is not one of them or of `others` is refused.
    pub fn frame_options(&self, others: &[&str]) -> Result<FrameOptions, Error> {
        self.allow_only(["tiles", "actionDebug", "contactFeedback"].iter().chain(others).copied())?;
        Ok(FrameOptions {
            tiles: self.choice("tiles")?.unwrap_or_default(),
            action_debug: self.flag("actionDebug")?,
            contact_feedback: self.flag("contactFeedback")?,
        })
    }

    pub fn flag(&self, name: &str) -> Result<bool, Error> {
        match self.get(name).map(str::to_ascii_lowercase).as_deref() {
            None | Some("0" | "false") => Ok(false),
            Some("" | "1" | "true") => Ok(true),
            Some(other) => {
                Err(Error::invalid(name, &format!("{} will not do; write 1 or 0", quote(other))))
            }
        }
    }

    /// One of a wire enum's names.
    pub fn choice<T: FromStr<Err = String>>(&self, name: &str) -> Result<Option<T>, Error> {
        self.get(name).map(str::parse).transpose().map_err(|why: String| Error::invalid(name, &why))
    }

    pub fn number_within(
        &self,
        name: &str,
        range: RangeInclusive<i64>,
    ) -> Result<Option<i64>, Error> {
        match self.whole_number(name)? {
            Some(number) if !range.contains(&number) => {
                let (least, most) = range.into_inner();
                Err(Error::invalid(name, &format!("{number} will not do; write {least} to {most}")))
            }
            number => Ok(number),
        }
    }

    pub fn decimal_within(
        &self,
        name: &str,
        range: RangeInclusive<f64>,
    ) -> Result<Option<f64>, Error> {
        let parse = |text: &str| {
            text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                let (least, most) = (range.start(), range.end());
                Error::invalid(
                    name,
                    &format!("{} will not do; write {least} to {most}", quote(text)),
                )
            })
        };
        self.get(name).map(parse).transpose()
    }

    /// Where the page that was asked for begins.
    pub fn cursor(&self) -> Result<Option<i64>, Error> {
        self.whole_number("cursor").map_err(|_| Error::invalid_cursor())
    }

    pub fn whole_number(&self, name: &str) -> Result<Option<i64>, Error> {
        let parse = |text: &str| {
            text.parse().map_err(|_| {
                Error::invalid(name, &format!("{} will not do; write a whole number", quote(text)))
            })
        };
        self.get(name).map(parse).transpose()
    }
}
