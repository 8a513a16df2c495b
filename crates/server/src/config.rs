//! What a server is started with.

use std::sync::Arc;

use tickpit_arena::Catalog;
use tickpit_feel::Looks;
use tickpit_store::Store;

use crate::{
    cluster::Membership,
    http::{PublicUrl, Trust, WebApp},
    limits::Limits,
    templates::Reload,
};

pub struct Config {
    pub host_token: String,
    pub catalog: Catalog,
    pub reload_catalog: Option<Reload>,
    /// Whether anyone may make an account.
    pub open_registration: bool,
    /// Whether a public match between house bots is always running.
    pub demo: bool,
    /// The page served as `/llms.txt`.
    pub manual: String,
    pub looks: Looks,
    pub web_app: WebApp,
    pub store: Arc<dyn Store>,
    pub membership: Option<Membership>,
    pub limits: Limits,
    pub trust: Trust,
    /// Where clients reach this server. On a node it is only for the seats of that node's arenas.
    pub public_url: Option<PublicUrl>,
}
