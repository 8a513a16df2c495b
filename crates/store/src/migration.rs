//! Bringing a database's tables up to this release.

use sqlx::{
    SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

/// Takes each migration's name and SQL, oldest first.
pub(crate) fn migrator(steps: &[(&'static str, &'static str)]) -> Migrator {
    let migrations = steps.iter().zip(1..).map(|(&(name, sql), version)| {
        Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    Migrator::with_migrations(migrations.collect())
}
