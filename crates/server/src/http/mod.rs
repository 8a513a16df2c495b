//! HTTP as every route uses it: connections, the checks that come first, bodies, queries and replies.

mod connections;
mod eviction;
mod extract;
mod gate;
mod public_url;
pub(crate) mod reply;
mod request_body;
mod static_files;
mod viewer;

pub(crate) use connections::{Connections, Peer};
pub use connections::{listen, raise_open_file_limit};
pub(crate) use extract::*;
pub use gate::Trust;
pub(crate) use gate::{Address, Gate, local_names_only};
pub use public_url::PublicUrl;
pub(crate) use reply::{Answer, Refused};
pub(crate) use static_files::{Contents, file_reply};
pub use viewer::WebApp;
pub(crate) use viewer::wants_a_page;
