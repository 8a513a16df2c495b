//! Why a load test could not be run.

use tickpit_client::ClientError;
use tickpit_protocol::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Client(ClientError),
    #[error(
        "the server wants its host's token; give --host-token the one that `tickpit host-token` \
         prints in the server's folder"
    )]
    WrongToken,
    #[error("{0}")]
    Plan(String),
    #[error("{0}")]
    Meeting(String),
    #[error("it was stopped before the test began")]
    Interrupted,
    #[error(
        "{players} players need {needed} open files, and the limit is {limit}; raise it with \
         `ulimit -n {needed}`, or use fewer --players"
    )]
    TooFewFiles { players: u32, needed: u64, limit: u64 },
    #[error("cannot start a server of its own ({0}); start one, and give --url")]
    OwnServer(std::io::Error),
}

impl From<ClientError> for LoadError {
    fn from(error: ClientError) -> Self {
        match error.code() {
            Some(ErrorCode::Unauthorized) => Self::WrongToken,
            _ => Self::Client(error),
        }
    }
}
