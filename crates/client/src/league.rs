//! Accounts and leagues.

use hyper::Method;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tickpit_protocol::{
    Account, AccountKey, AccountPage, AccountRequest, ChallengeRequest, CloseRequest, Invite,
    InviteRequest, League, LeagueRequest, QueueReply, QueueRequest, SeasonRequest, Standings,
};

use crate::{Call, Client, http::HttpRequest};

impl Client {
    pub fn create_account(&self, name: &str) -> Call<'_, AccountKey> {
        let request = AccountRequest { name: name.into(), invite: None };
        self.data(self.request(Method::POST, "api/accounts").json(&request))
    }

    /// The first page is after the empty cursor.
    pub fn accounts(&self, cursor: &str) -> Call<'_, AccountPage> {
        let cursor = utf8_percent_encode(cursor, NON_ALPHANUMERIC);
        self.data(self.request(Method::GET, &format!("api/accounts?cursor={cursor}")))
    }

    pub fn replace_key(&self, name: &str) -> Call<'_, AccountKey> {
        self.data(self.to_one_of("accounts", Method::POST, name, "/key"))
    }

    pub fn revoke_key(&self, name: &str) -> Call<'_, Account> {
        self.data(self.to_one_of("accounts", Method::DELETE, name, "/key"))
    }

    pub fn invite(&self, request: &InviteRequest) -> Call<'_, Invite> {
        self.data(self.request(Method::POST, "api/invites").json(request))
    }

    pub fn league(&self, name: &str) -> Call<'_, League> {
        self.data(self.to_league(Method::GET, name, ""))
    }

    pub fn create_league(&self, request: &LeagueRequest) -> Call<'_, League> {
        self.data(self.request(Method::POST, "api/leagues").json(request))
    }

    pub fn update_league(&self, name: &str, request: &LeagueRequest) -> Call<'_, League> {
        self.data(self.to_league(Method::PATCH, name, "").json(request))
    }

    pub fn close_season(&self, league: &str, request: &CloseRequest) -> Call<'_, League> {
        self.data(self.to_league(Method::POST, league, "/close").json(request))
    }

    pub fn open_season(&self, league: &str, request: &SeasonRequest) -> Call<'_, League> {
        self.data(self.to_league(Method::POST, league, "/seasons").json(request))
    }

    pub fn standings(&self, league: &str, season: Option<u32>) -> Call<'_, Standings> {
        let query = season.map(|number| format!("?season={number}")).unwrap_or_default();
        self.data(self.to_league(Method::GET, league, &format!("/standings{query}")))
    }

    /// Waits for a rated match, or with an opponent for a challenge. The reply may have no seats yet.
    pub fn queue(
        &self,
        league: &str,
        QueueRequest { version, instance }: QueueRequest,
        opponent: Option<String>,
    ) -> Call<'_, QueueReply> {
        let to = |rest| self.to_league(Method::POST, league, rest);
        self.data(match opponent {
            Some(opponent) => {
                to("/challenges").json(&ChallengeRequest { opponent, version, instance })
            }
            None => to("/queue").json(&QueueRequest { version, instance }),
        })
    }

    fn to_league(&self, method: Method, name: &str, rest: &str) -> HttpRequest {
        self.to_one_of("leagues", method, name, rest)
    }
}
