//! One test binary, so that linking stays quick.

mod files;
mod generated;
mod stored;
