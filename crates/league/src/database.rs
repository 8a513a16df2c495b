//! The store, with its failures as refusals.

use std::{fmt::Display, sync::Arc};

use tickpit_protocol::Error;
use tickpit_store::{Row, Statement, Store, StoreError, StoreResult, cannot_read, cannot_write};

#[derive(Clone)]
pub(crate) struct Database(pub Arc<dyn Store>);

impl Database {
    pub async fn all<T>(
        &self,
        query: Statement,
        read: fn(&mut Row) -> StoreResult<T>,
    ) -> Result<Vec<T>, Error> {
        let mut rows = self.0.select(&query).await.map_err(cannot_read)?;
        rows.iter_mut().map(read).collect::<StoreResult<_>>().map_err(cannot_read)
    }

    pub async fn first<T>(
        &self,
        query: Statement,
        read: fn(&mut Row) -> StoreResult<T>,
    ) -> Result<Option<T>, Error> {
        Ok(self.all(query, read).await?.into_iter().next())
    }

    /// See [`Store::execute`].
    pub async fn write(&self, statements: &[Statement]) -> Result<bool, Error> {
        self.0.execute(statements).await.map_err(cannot_write)
    }
}

pub(crate) fn unreadable(cause: impl Display) -> StoreError {
    StoreError::Unreadable(cause.to_string())
}

/// Reads a cell whose empty text stands for none.
pub(crate) fn optional_text(row: &mut Row) -> StoreResult<Option<String>> {
    Ok(Some(row.cell::<String>()?).filter(|text| !text.is_empty()))
}
