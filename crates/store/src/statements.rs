//! Running a [`Statement`]. Each store includes this file, as it does `tables.rs`.

use std::borrow::Cow;

use sqlx::{AssertSqlSafe, Database, Result, Row as _, TypeInfo, ValueRef, query::Query};

use super::{Connection, Record, tables::searchable};
use crate::{Row, Statement, Value};

type Driver = <Connection as sqlx::Connection>::Database;

fn query(statement: &Statement) -> Query<'_, Driver, <Driver as Database>::Arguments> {
    let query = match &statement.sql {
        Cow::Borrowed(sql) => sqlx::query(*sql),
        Cow::Owned(sql) => sqlx::query(AssertSqlSafe(sql.clone())).persistent(false),
    };
    statement.values.iter().fold(query, |query, value| match value {
        Value::Null => query.bind(None::<i64>),
        Value::Int(number) => query.bind(number),
        Value::Real(number) => query.bind(number),
        Value::Text(text) => query.bind(searchable(text)),
        Value::Bytes(bytes) => query.bind(bytes),
    })
}

pub async fn select(database: &mut Connection, statement: &Statement) -> Result<Vec<Row>> {
    let read = |record: Record| {
        let cells: Result<Vec<_>> = (0..record.len()).map(|column| cell(&record, column)).collect();
        Ok(Row(cells?.into_iter()))
    };
    query(statement).try_map(read).fetch_all(database).await
}

fn cell(record: &Record, column: usize) -> Result<Value> {
    let raw = record.try_get_raw(column)?;
    Ok(match raw.type_info().name() {
        _ if raw.is_null() => Value::Null,
        "INT8" | "INTEGER" => Value::Int(record.try_get(column)?),
        "FLOAT8" | "REAL" => Value::Real(record.try_get(column)?),
        "BYTEA" | "BLOB" => Value::Bytes(record.try_get(column)?),
        _ => Value::Text(record.try_get(column)?),
    })
}

/// Call it in a transaction. It stops at a required statement that changes nothing, and returns false.
pub async fn execute(database: &mut Connection, statements: &[Statement]) -> Result<bool> {
    for statement in statements {
        let changed = query(statement).execute(&mut *database).await?.rows_affected();
        if statement.is_required && changed == 0 {
            return Ok(false);
        }
    }
    Ok(true)
}
