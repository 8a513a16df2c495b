//! Reading `--database-url` as `psql` would, and explaining a first connection that fails.

use std::time::Duration;

use sqlx::{
    ConnectOptions, Connection, PgConnection,
    postgres::{PgConnectOptions, PgSslMode},
};
use tickpit_text::{nearest, quote};
use tokio::time::timeout;
use url::Url;

use super::pools::is_read_only;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// The driver ignores any other parameter, even a misspelt `sslmode`.
const PARAMETERS: [&str; 12] = [
    "application_name",
    "dbname",
    "host",
    "hostaddr",
    "options",
    "password",
    "port",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
    "user",
];

/// The driver takes these too, and `psql` does not.
const SQLX_ONLY_PARAMETERS: [&str; 6] =
    ["ssl-ca", "ssl-cert", "ssl-key", "ssl-mode", "ssl-root-cert", "statement-cache-capacity"];

const ROOT_CERTIFICATE: [&str; 3] = ["sslrootcert", "ssl-root-cert", "ssl-ca"];

/// No message repeats the URL, which may have a password.
#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error(
        "--database-url is not PostgreSQL's ({0}); write one like postgres://user:password@host/name"
    )]
    BadUrl(String),
    #[error("--database-url {0}")]
    BadParameter(String),
    #[error("cannot connect to the database at {0} ({1}); check that it runs, and --database-url")]
    Unreachable(String, String),
    #[error("cannot use TLS with the database at {0}: {1}")]
    Tls(String, String),
    #[error("the database at {0} is read-only, as a standby is; give --database-url the primary")]
    ReadOnly(String),
    #[error("the database at {0} was last used by a newer tickpit; run that one")]
    Newer(String),
    #[error(
        "cannot make the tables in the database at {0} ({1}); give tickpit a database of its own, and a user who owns it"
    )]
    Tables(String, String),
}

pub(super) fn read_url(url: &str) -> Result<PgConnectOptions, ConnectError> {
    if !["postgres://", "postgresql://"].iter().any(|scheme| url.starts_with(scheme)) {
        return Err(ConnectError::BadUrl("it has another scheme, or none".into()));
    }
    let url = Url::parse(url).map_err(|cause| ConnectError::BadUrl(cause.to_string()))?;
    url.query_pairs().try_for_each(|(name, value)| check_parameter(&name, &value))?;
    let mut options = PgConnectOptions::from_url(&url)
        .map_err(|cause| ConnectError::BadUrl(cause.to_string()))?;

    // The driver would never look at the root certificate in the modes below `verify-ca`.
    let names_root = url.query_pairs().any(|(name, _)| ROOT_CERTIFICATE.contains(&&*name));
    let must_verify = match options.get_ssl_mode() {
        PgSslMode::Require => names_root || std::env::var_os("PGSSLROOTCERT").is_some(),
        PgSslMode::Allow | PgSslMode::Prefer => names_root,
        PgSslMode::Disable | PgSslMode::VerifyCa | PgSslMode::VerifyFull => false,
    };
    if must_verify {
        options = options.ssl_mode(PgSslMode::VerifyCa);
    }
    let name = options.get_application_name().unwrap_or("tickpit").to_owned();
    // PgBouncer refuses `extra_float_digits`, and no float travels as text.
    Ok(options.application_name(&name).extra_float_digits(None))
}

/// A parameter of `psql` that only tunes a connection is ignored. One that asks for a protection
/// which the driver lacks is refused.
fn check_parameter(name: &str, value: &str) -> Result<(), ConnectError> {
    let lacking = || format!("asks for {}, which tickpit lacks; remove it", quote(name));
    let refusal = match (name, value) {
        ("sslrootcert", "system") => {
            "has sslrootcert=system; write sslmode=verify-full in its place, which trusts the public authorities".into()
        }
        ("sslrootcert" | "sslcert" | "sslkey", path) => match std::fs::metadata(path) {
            Ok(_) => return Ok(()),
            Err(cause) => format!("has {name}={path}, which cannot be read ({cause}); check the path"),
        },
        _ if PARAMETERS.contains(&name)
            || SQLX_ONLY_PARAMETERS.contains(&name)
            || name.starts_with("options[") =>
        {
            return Ok(());
        }
        (
            "client_encoding"
            | "connect_timeout"
            | "fallback_application_name"
            | "keepalives"
            | "keepalives_count"
            | "keepalives_idle"
            | "keepalives_interval"
            | "sslcompression"
            | "sslsni"
            | "tcp_user_timeout",
            _,
        )
        | ("channel_binding" | "gssencmode", "disable" | "prefer")
        | ("target_session_attrs", "any" | "read-write" | "primary") => return Ok(()),
        (
            "channel_binding"
            | "gssencmode"
            | "passfile"
            | "require_auth"
            | "requirepeer"
            | "service"
            | "ssl_max_protocol_version"
            | "ssl_min_protocol_version"
            | "sslcrl"
            | "sslcrldir"
            | "sslpassword"
            | "target_session_attrs",
            _,
        ) => lacking(),
        // A name with no value, or one that is nothing like a parameter, may be a piece of a password.
        _ => match nearest(name, PARAMETERS.into_iter()).filter(|_| !value.is_empty()) {
            Some(meant) => {
                format!("has the unknown parameter {}; did you mean `{meant}`?", quote(name))
            }
            None => format!("has an unknown parameter; it takes {}", PARAMETERS.join(", ")),
        },
    };
    Err(ConnectError::BadParameter(refusal))
}

pub(super) fn address(options: &PgConnectOptions) -> String {
    format!("{}:{}", options.get_host(), options.get_port())
}

pub(super) async fn connect(options: &PgConnectOptions) -> Result<PgConnection, ConnectError> {
    let connecting = timeout(CONNECT_TIMEOUT, async {
        let mut database = PgConnection::connect_with(options).await?;
        Ok((is_read_only(&mut database).await?, database))
    });
    match connecting.await {
        Ok(Ok((false, database))) => Ok(database),
        Ok(Ok((true, _))) => Err(ConnectError::ReadOnly(address(options))),
        Ok(Err(cause)) => Err(explained(cause, address(options))),
        Err(_) => Err(ConnectError::Unreachable(address(options), "no answer".into())),
    }
}

fn explained(cause: sqlx::Error, address: String) -> ConnectError {
    let (is_tls, said) = match cause {
        sqlx::Error::Database(said) => (false, said.message().into()),
        sqlx::Error::Io(cause) => (cause.to_string().contains("certificate"), cause.to_string()),
        sqlx::Error::Tls(cause) => (true, cause.to_string()),
        cause => (false, cause.to_string()),
    };
    if !is_tls {
        return ConnectError::Unreachable(address, said);
    }
    // The driver hides the TLS library's error type, so its text is all that there is to go by.
    let advice = CERTIFICATE_ADVICE.iter().find(|(sign, _)| said.contains(sign));
    ConnectError::Tls(
        address,
        advice.map_or(said.clone(), |(_, advice)| format!("{advice} ({said})")),
    )
}

/// The first three are what the recipes in PostgreSQL's manual lead to, and `psql` accepts.
const CERTIFICATE_ADVICE: [(&str, &str); 7] = [
    (
        "UnsupportedCertVersion",
        "its certificate is X.509 version 1, as `openssl x509 -req` makes with no extensions; sign it \
         again with -extfile, and subjectAltName=DNS:HOST in that file",
    ),
    (
        "CaUsedAsEndEntity",
        "its certificate is marked as an authority's, as `openssl req -x509` does by default; make it \
         again with -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:HOST",
    ),
    (
        "not valid for name",
        "its certificate has no subjectAltName for this host, and a common name (CN) does not count; \
         add one, or connect by a name that it has",
    ),
    (
        "UnknownIssuer",
        "its certificate is not signed by `sslrootcert`; give that the authority that signed it",
    ),
    (
        "BadSignature",
        "its certificate is not signed by `sslrootcert`; give that the authority that signed it",
    ),
    ("expired", "its certificate has expired; renew it"),
    (
        "does not support TLS",
        "it has TLS off; turn `ssl` on there, or remove `sslmode` and `sslrootcert`",
    ),
];
