//! SQL that another crate writes, for the tables of accounts and leagues. It must be SQL that SQLite
//! and PostgreSQL both take. So neither database's driver is compiled again for it.

use std::borrow::Cow;

use crate::{StoreError, StoreResult, TokenHash};

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// As a parameter, it has the type of a whole number.
    Null,
    Int(i64),
    Real(f64),
    Text(String),
    Bytes(Vec<u8>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Statement {
    pub(crate) sql: Cow<'static, str>,
    pub(crate) values: Vec<Value>,
    pub(crate) is_required: bool,
}

/// A statement, with the values of `$1`, `$2` and so on.
#[macro_export]
macro_rules! sql {
    ($sql:expr $(, $value:expr)* $(,)?) => {
        $crate::Statement::new($sql, vec![$($crate::Value::from($value)),*])
    };
}

impl Statement {
    /// Users' text must be in `values`, and never in `sql`.
    pub fn new(sql: impl Into<Cow<'static, str>>, values: Vec<Value>) -> Self {
        Self { sql: sql.into(), values, is_required: false }
    }

    /// Adds rows to a table, and leaves out those whose key is taken. `table` may list its columns.
    pub fn insert(table: &str, rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        let (mut tuples, mut values) = (Vec::new(), Vec::new());
        for row in rows {
            let cells = row.into_iter().map(|value| match value {
                Value::Null => "NULL".into(),
                value => {
                    values.push(value);
                    format!("${}", values.len())
                }
            });
            tuples.push(format!("({})", Vec::from_iter(cells).join(",")));
        }
        let tuples = tuples.join(",");
        Self::new(format!("INSERT INTO {table} VALUES {tuples} ON CONFLICT DO NOTHING"), values)
    }

    /// If it changes no row, nothing that is written together with it takes effect.
    #[must_use]
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }
}

/// How many rows to give [`Statement::insert`] at most. SQLite takes time as the square of the parameters.
pub const ROWS_PER_INSERT: usize = 25;

/// The cells of a row that have yet to be read.
pub struct Row(pub(crate) std::vec::IntoIter<Value>);

impl Row {
    /// Reads the next cell.
    pub fn cell<T: FromValue>(&mut self) -> StoreResult<T> {
        let wrong =
            || StoreError::Unreadable(format!("a cell is no {}", std::any::type_name::<T>()));
        self.0.next().and_then(T::from_value).ok_or_else(wrong)
    }
}

pub trait FromValue: Sized {
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! conversions {
    ($($type:ty: $kind:ident),+) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$kind(value.into())
            }
        }

        impl FromValue for $type {
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$kind(value) = value { Self::try_from(value).ok() } else { None }
            }
        }
    )+};
}

conversions!(i64: Int, u32: Int, u16: Int, f64: Real, String: Text, Vec<u8>: Bytes, TokenHash: Bytes);

/// Its bits are kept, so a hash may be stored too.
impl From<u64> for Value {
    fn from(value: u64) -> Self {
        Self::Int(value.cast_signed())
    }
}

impl FromValue for u64 {
    fn from_value(value: Value) -> Option<Self> {
        i64::from_value(value).map(i64::cast_unsigned)
    }
}

impl From<&str> for Value {
    fn from(value: &str) -> Self {
        Self::Text(value.into())
    }
}

impl From<&String> for Value {
    fn from(value: &String) -> Self {
        Self::Text(value.clone())
    }
}

impl From<Option<u64>> for Value {
    fn from(value: Option<u64>) -> Self {
        value.map_or(Self::Null, Self::from)
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value) -> Option<Self> {
        if value == Value::Null { Some(None) } else { T::from_value(value).map(Some) }
    }
}
