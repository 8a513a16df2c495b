//! One test binary, so that linking stays quick.

mod drawn;
mod fair_starts;
mod files;
mod generated;
mod stored;
