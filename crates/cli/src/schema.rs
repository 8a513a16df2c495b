//! `tickpit schema`

use std::io::{self, Write};

use crate::failure::Outcome;

pub fn print() -> Outcome {
    Ok(writeln!(io::stdout(), "{:#}", tickpit_arena::json_schema())?)
}
