//! Black-box tests of the `tickpit` binary. They are one test binary, so that linking stays quick.

mod auth;
mod bad_input;
mod commands;
mod examples;
mod exec;
mod hosting;
mod library;
mod openapi;
mod play;
mod server;
mod streams;
