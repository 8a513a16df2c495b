//! Running a command's asynchronous work on its own thread.

use tokio::runtime::{Builder, Runtime};

use crate::failure::{Failure, Outcome};

pub fn runtime() -> Outcome<Runtime> {
    Builder::new_current_thread().enable_all().build().map_err(Failure::work)
}
