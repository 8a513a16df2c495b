//! Accounts, their keys, and invites.

use std::sync::Arc;

use axum::{
    Extension,
    body::Body,
    extract::State,
    http::{StatusCode, request::Parts},
};
use tickpit_league::Registrar;
use tickpit_protocol::{
    Account, AccountKey, AccountPage, AccountRequest, Error, ErrorCode, Invite, InviteRequest,
    Reply,
};
use tickpit_text::quote;

use super::App;
use crate::{
    auth::Caller,
    http::{Answer, Query, Segments, bearer_token, read_json, reply},
};

/// The account that a new seat is to belong to. Refuses a name that is, or looks like, another's.
pub(super) async fn owner_of_seat(
    app: &App,
    caller: &Caller,
    gaii: &str,
) -> Result<Option<Arc<str>>, Error> {
    let Some(owner) = app.accounts.owner_of(gaii).await? else { return Ok(None) };
    if caller.account().is_some_and(|own| **own == owner) {
        return Ok(Some(owner.into()));
    }
    let needed = format!("the key of the account {}, or another gaii", quote(&owner));
    Err(caller.refusal(&needed).in_field("gaii"))
}

/// Makes an account. It takes the host's token or an invite, unless registration is open.
#[utoipa::path(
    post, path = "/api/accounts",
    request_body = AccountRequest,
    responses((status = CREATED, body = Reply<AccountKey>, description = "The account, with its key")),
)]
pub async fn create(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    parts: Parts,
    body: Body,
) -> Answer {
    let request: AccountRequest = read_json(body).await?;
    let registrar =
        if caller.is_host() { Registrar::Host } else { Registrar::Stranger(bearer_token(&parts)) };
    let made = app.accounts.create(&request, registrar).await.map_err(|error| match caller {
        Caller::Holder(_) if error.code == ErrorCode::Unauthorized => {
            Error { code: ErrorCode::Forbidden, ..error }
        }
        _ => error,
    });
    reply::with_status(StatusCode::CREATED, made?)
}

/// The accounts, 1,000 to a page.
#[utoipa::path(
    get, path = "/api/accounts",
    params(("cursor" = Option<String>, Query, description = "The last page's `nextCursor`")),
    responses((status = OK, body = Reply<AccountPage>, description = "One page")),
)]
pub async fn list(State(app): State<Arc<App>>, query: Query) -> Answer {
    query.allow_only(["cursor"].into_iter())?;
    reply::ok(app.accounts.list(query.get("cursor").unwrap_or_default()).await?)
}

async fn own_or_hosts(app: &App, caller: &Caller, name: &str) -> Result<String, Error> {
    let account = app.accounts.find(name).await?;
    if caller.is_host() || caller.account().is_some_and(|own| **own == account) {
        return Ok(account);
    }
    Err(caller.refusal("this account's key or the host's token"))
}

/// Gives the account a new key, in place of any that it had.
#[utoipa::path(
    post, path = "/api/accounts/{name}/key",
    responses((status = OK, body = Reply<AccountKey>, description = "The new key")),
)]
pub async fn replace_key(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(name): Segments<String>,
) -> Answer {
    let replaced = app.accounts.replace_key(own_or_hosts(&app, &caller, &name).await?).await?;
    app.leagues.dismiss(&replaced.name);
    reply::ok(replaced)
}

/// Revokes the account's key. Its name stays owned, and the host can give it a new key.
#[utoipa::path(
    delete, path = "/api/accounts/{name}/key",
    responses((status = OK, body = Reply<Account>, description = "The account")),
)]
pub async fn revoke_key(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(name): Segments<String>,
) -> Answer {
    let account = app.accounts.revoke_key(own_or_hosts(&app, &caller, &name).await?).await?;
    app.leagues.dismiss(&account.name);
    reply::ok(account)
}

/// Makes an invite, with which people make their own accounts.
#[utoipa::path(
    post, path = "/api/invites",
    request_body = InviteRequest,
    responses((status = CREATED, body = Reply<Invite>, description = "The invite")),
)]
pub async fn invite(State(app): State<Arc<App>>, body: Body) -> Answer {
    reply::with_status(StatusCode::CREATED, app.accounts.invite(read_json(body).await?).await?)
}

/// Withdraws an invite. The accounts that it made stay.
#[utoipa::path(
    delete, path = "/api/invites/{invite}",
    responses((status = OK, body = Reply<Invite>, description = "The invite, with no uses left")),
)]
pub async fn withdraw_invite(
    State(app): State<Arc<App>>,
    Segments(invite): Segments<String>,
) -> Answer {
    reply::ok(app.accounts.withdraw_invite(invite).await?)
}
