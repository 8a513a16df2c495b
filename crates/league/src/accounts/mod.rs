//! Accounts: owned names, their keys, and invites. Keys and invites are stored only as hashes.

pub(crate) mod names;

use std::{collections::BTreeSet, sync::Arc};

use tickpit_protocol::{
    Account, AccountKey, AccountPage, AccountRequest, Error, ErrorCode, Invite, InviteRequest,
};
use tickpit_random::new_token;
use tickpit_session::PlayerNumber;
use tickpit_store::{Row, Statement, Store, TokenHash, hash_of, now_ms, sql};
use tickpit_text::quote;

use crate::{Call, Database, seasons::DAY_MS};

/// It tells a key from other tokens without a query, and lets a scanner of secrets find one.
const KEY_PREFIX: &str = "tpk_";
const INVITE_PREFIX: &str = "tpi_";

const MAX_ACCOUNTS: u32 = 100_000;
const ACCOUNTS_PER_PAGE: u32 = 1000;
const USUAL_INVITE_DAYS: u32 = 14;

pub fn is_key(token: &str) -> bool {
    token.starts_with(KEY_PREFIX)
}

pub struct Accounts {
    database: Database,
    is_registration_open: bool,
}

/// Who asks for a new account.
pub enum Registrar<'a> {
    Host,
    /// With the request's bearer token, which may be an invite.
    Stranger(Option<&'a str>),
}

#[derive(Debug, Clone)]
pub struct OwnedSeat {
    pub number: PlayerNumber,
    pub gaii: Arc<str>,
    pub team: Option<Arc<str>>,
}

impl Accounts {
    pub fn new(store: Arc<dyn Store>, is_registration_open: bool) -> Self {
        Self { database: Database(store), is_registration_open }
    }

    pub fn create<'a>(
        &'a self,
        request: &'a AccountRequest,
        registrar: Registrar<'a>,
    ) -> Call<'a, AccountKey> {
        Box::pin(async move {
            let invite = match registrar {
                Registrar::Stranger(bearer) if !self.is_registration_open => {
                    let bearer = bearer.filter(|token| token.starts_with(INVITE_PREFIX));
                    Some(hash_of(request.invite.as_deref().or(bearer).unwrap_or_default().trim()))
                }
                _ => None,
            };
            let (name, key) = (names::tidied(&request.name), new_key());
            self.check_new(&name, invite).await?;
            let use_up = |hash| {
                sql!("UPDATE invites SET uses = uses - 1 WHERE hash = $1 AND uses > 0", hash)
            };
            let spell = |it: String| {
                Statement::insert("account_spellings", [vec![it.into(), (&name).into()]])
            };
            let statements = (invite.map(use_up).into_iter())
                .chain(BTreeSet::from(names::spellings(&name)).into_iter().map(spell))
                .chain([sql!(
                    "INSERT INTO accounts VALUES ($1, $2, $3)",
                    &name,
                    hash_of(&key),
                    now_ms()
                )]);
            if self.database.write(&Vec::from_iter(statements.map(Statement::required))).await? {
                return Ok(AccountKey { name, key });
            }
            // Another request has taken the name or the invite's last use meanwhile.
            self.check_new(&name, invite).await?;
            Err(ErrorCode::Unavailable.because("the account was not made; try again"))
        })
    }

    async fn check_new(&self, name: &str, invite: Option<TokenHash>) -> Result<(), Error> {
        if let Some(hash) = invite {
            let query = sql!(
                "SELECT uses FROM invites WHERE hash = $1 AND uses > 0 AND expires_at_ms > $2",
                hash,
                now_ms()
            );
            self.database.first(query, Row::cell::<u32>).await?.ok_or_else(|| {
                ErrorCode::Unauthorized.because(
                    "registration is closed here, so this needs the host's token, or an `invite` that \
                     has not expired or been used up; ask the host",
                )
            })?;
        }
        names::check_not_a_house_bot(name)?;
        match self.database.account_like(name).await? {
            Some(owner) if owner == name => Err(names::taken(format!("{} is taken", quote(name)))),
            Some(owner) => Err(names::taken(format!(
                "{} looks like the account {}",
                quote(name),
                quote(&owner)
            ))),
            None => names::check_characters(name),
        }?;
        let count = self.database.first(sql!("SELECT count(*) FROM accounts"), Row::cell::<u32>);
        if count.await? >= Some(MAX_ACCOUNTS) {
            return Err(ErrorCode::ServerFull
                .because(format!("a server holds {MAX_ACCOUNTS} accounts; use another")));
        }
        Ok(())
    }

    /// The name of the account that has this key.
    pub fn identify(&self, key: TokenHash) -> Call<'_, Option<String>> {
        Box::pin(self.database.account_with(key))
    }

    /// The account whose name a player's would be taken for.
    pub fn owner_of<'a>(&'a self, gaii: &'a str) -> Call<'a, Option<String>> {
        Box::pin(self.database.account_like(gaii))
    }

    /// The stored name of an account, whatever the case that it is written in.
    pub fn find<'a>(&'a self, name: &'a str) -> Call<'a, String> {
        Box::pin(self.database.account_named(name))
    }

    pub fn seats_in<'a>(&'a self, arena_id: &'a str, name: &'a str) -> Call<'a, Vec<OwnedSeat>> {
        Box::pin(self.database.seats_in(arena_id, name))
    }

    /// The key before it stops working.
    pub fn replace_key(&self, name: String) -> Call<'_, AccountKey> {
        Box::pin(async move {
            let key = new_key();
            let update =
                sql!("UPDATE accounts SET key_hash = $2 WHERE name = $1", &name, hash_of(&key));
            self.database.write(&[update]).await.map(|_| AccountKey { name, key })
        })
    }

    pub fn revoke_key(&self, name: String) -> Call<'_, Account> {
        Box::pin(async move {
            let update = sql!("UPDATE accounts SET key_hash = NULL WHERE name = $1", &name);
            self.database.write(&[update]).await?;
            let query = sql!("SELECT created_at_ms FROM accounts WHERE name = $1", &name);
            let created_at_ms = self.database.first(query, Row::cell).await?.unwrap_or_default();
            Ok(Account { name, has_key: false, created_at_ms })
        })
    }

    pub fn list<'a>(&'a self, after: &'a str) -> Call<'a, AccountPage> {
        Box::pin(async move {
            let query = sql!(
                "SELECT name, key_hash, created_at_ms FROM accounts WHERE name > $1 ORDER BY name LIMIT $2",
                after,
                ACCOUNTS_PER_PAGE
            );
            let read = |row: &mut Row| {
                let (name, key) = (row.cell()?, row.cell::<Option<TokenHash>>()?);
                Ok(Account { name, has_key: key.is_some(), created_at_ms: row.cell()? })
            };
            let accounts = self.database.all(query, read).await?;
            let last = accounts.get(ACCOUNTS_PER_PAGE as usize - 1);
            Ok(AccountPage { next_cursor: last.map(|it| it.name.clone()), accounts })
        })
    }

    pub fn invite(&self, InviteRequest { uses, days }: InviteRequest) -> Call<'_, Invite> {
        Box::pin(async move {
            let (invite, uses) = (format!("{INVITE_PREFIX}{}", new_token()), uses.unwrap_or(1));
            let expires_at_ms = now_ms() + DAY_MS * u64::from(days.unwrap_or(USUAL_INVITE_DAYS));
            let statements = [
                sql!("DELETE FROM invites WHERE expires_at_ms < $1", now_ms()),
                sql!(
                    "INSERT INTO invites VALUES ($1, $2, $3)",
                    hash_of(&invite),
                    uses,
                    expires_at_ms
                ),
            ];
            self.database.write(&statements).await.map(|_| Invite { invite, uses, expires_at_ms })
        })
    }

    pub fn withdraw_invite(&self, invite: String) -> Call<'_, Invite> {
        Box::pin(async move {
            let deletion = sql!("DELETE FROM invites WHERE hash = $1", hash_of(&invite)).required();
            if self.database.write(&[deletion]).await? {
                return Ok(Invite { invite, uses: 0, expires_at_ms: now_ms() });
            }
            Err(ErrorCode::NotFound.because("there is no such invite; it may have expired"))
        })
    }
}

impl Database {
    pub(crate) async fn account_with(&self, key: TokenHash) -> Result<Option<String>, Error> {
        self.first(sql!("SELECT name FROM accounts WHERE key_hash = $1", key), Row::cell).await
    }

    async fn account_like(&self, gaii: &str) -> Result<Option<String>, Error> {
        let [lower, upper, written] =
            names::spellings(gaii).map(|spelling| names::side_of(&spelling).to_owned());
        let query = sql!(
            "SELECT account FROM account_spellings WHERE spelling IN ($1, $2, $3)
             ORDER BY account = $4 DESC LIMIT 1",
            lower,
            upper,
            written,
            names::side_of(gaii)
        );
        self.first(query, Row::cell).await
    }

    /// A name that only looks alike is not enough here: a slip must not replace a classmate's key.
    pub(crate) async fn account_named(&self, name: &str) -> Result<String, Error> {
        match self.account_like(name).await? {
            Some(found) if found.to_lowercase() == names::tidied(name).to_lowercase() => Ok(found),
            _ => Err(ErrorCode::NotFound
                .because(format!("there is no account {}; check the name", quote(name)))),
        }
    }

    /// In the order of joining.
    pub(crate) async fn seats_in(
        &self,
        arena_id: &str,
        name: &str,
    ) -> Result<Vec<OwnedSeat>, Error> {
        let query = sql!(
            "SELECT number, gaii, team FROM tokens JOIN owned_seats USING (hash)
             WHERE arena_id = $1 AND account = $2 ORDER BY number",
            arena_id,
            name
        );
        let read = |row: &mut Row| {
            Ok(OwnedSeat {
                number: PlayerNumber(row.cell()?),
                gaii: row.cell::<String>()?.into(),
                team: row.cell::<Option<String>>()?.map(Arc::from),
            })
        };
        self.all(query, read).await
    }
}

fn new_key() -> String {
    format!("{KEY_PREFIX}{}", new_token())
}
