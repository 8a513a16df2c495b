//! The load tester: house bots on real sockets, which time a server and check what it sends.
//!
//! It uses the public protocol and nothing else, so it can load any tickpit server. It never waits
//! for the server before a command is due: a slow server gets the same load, and shows as slow.

mod audit;
mod baseline;
mod capacity;
mod checks;
mod cores;
mod delay;
mod error;
mod frames;
mod groups;
mod junit;
mod league;
mod link;
mod load_test;
mod measured;
mod measuring;
mod meeting;
mod merge;
mod own_server;
mod page;
mod plan;
mod player;
mod player_group;
mod probe;
mod report;
mod rows;
mod run;
mod samples;
mod saved;
mod shared;
mod spectator;

pub use baseline::Baseline;
pub use capacity::{Capacity, Trial};
pub use cores::Cores;
pub use error::LoadError;
pub use junit::junit_report;
pub use load_test::LoadTest;
pub use measured::Second;
pub use merge::merge;
pub use own_server::OwnServer;
pub use page::html_page;
pub use plan::{Part, Plan, Target, Transport};
pub use probe::ServerReading;
pub use report::{Percentiles, Report};
pub use run::Progress;
pub use samples::Resumptions;
pub use saved::SavedReport;
