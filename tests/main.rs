//! Black-box tests of the `tickpit` binary. They are one test binary, so that linking stays quick.

mod auth;
mod backup;
mod bad_input;
mod behaviors;
mod browsers;
#[cfg(unix)]
mod cluster;
mod commands;
mod compare;
mod examples;
mod exec;
#[cfg(target_os = "linux")]
mod faults;
mod feel;
mod formats;
mod front_doors;
#[cfg(target_os = "linux")]
mod full_disk;
mod help;
mod hosting;
mod kills;
mod league;
mod library;
mod limits;
mod loadtest;
mod mail;
mod matches;
mod mcp;
mod neighbours;
mod openapi;
mod openapi_fields;
mod openapi_reference;
mod play;
#[cfg(unix)]
mod postgres;
#[cfg(target_os = "linux")]
mod power_cuts;
#[cfg(target_os = "linux")]
mod program_clocks;
mod program_on_server;
mod replays;
mod reruns;
mod scenarios;
mod secrets;
mod server;
mod starters;
mod stores;
mod stream_options;
mod streams;
mod suites;
mod tournament;
mod unreadable;
mod viewer;
