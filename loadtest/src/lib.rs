//! The load tester: house bots on real sockets, which time a server and check what it sends.
//!
//! It uses the public protocol and nothing else, so it can load any tickpit server. It never waits
//! for the server before a command is due: a slow server gets the same load, and shows as slow.

mod audit;
mod capacity;
mod cores;
mod error;
mod frames;
mod link;
mod load_test;
mod own_server;
mod page;
mod plan;
mod player;
mod player_group;
mod probe;
mod report;
mod run;
mod samples;

pub use capacity::{Capacity, Trial};
pub use cores::Cores;
pub use error::LoadError;
pub use load_test::LoadTest;
pub use own_server::OwnServer;
pub use page::html_page;
pub use plan::{Plan, Target, Transport};
pub use probe::ServerReading;
pub use report::{Percentiles, Report, Second};
pub use run::Progress;
pub use samples::Resumptions;
