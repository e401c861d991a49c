//! Bringing a database of any earlier format up to date. No other code knows that it was ever different.

mod folders;
mod to_10;
mod to_11;
mod to_12;

pub use folders::OldParts;
use rusqlite::{Connection, Transaction};
use rusqlite_migration::{HookError, M, Migrations};

/// "CChs" in the file's header tells our databases from other programs'.
pub const APPLICATION_ID: i32 = 0x4343_6873;
pub const FORMAT: usize = STEPS.len();

/// The SQL that makes each format. A format's number is its place in this list. A released entry never changes.
const STEPS: &[&str] = &[
    include_str!("1.sql"),
    include_str!("2.sql"),
    include_str!("3.sql"),
    include_str!("4.sql"),
    include_str!("5.sql"),
    include_str!("6.sql"),
    include_str!("7.sql"),
    include_str!("8.sql"),
    include_str!("9.sql"),
    include_str!("10.sql"),
    include_str!("11.sql"),
    include_str!("12.sql"),
];

/// Brings the database up to date, all in one transaction.
pub fn migrate(database: &mut Connection) -> rusqlite_migration::Result<()> {
    let step = |(format, sql): (usize, &&'static str)| {
        M::up_with_hook(sql, move |step: &Transaction| {
            let converted = match format {
                10 => to_10::convert_runs(step),
                11 => to_11::count_spoiled_wins(step),
                12 => to_12::convert_reviews(step),
                _ => Ok(()),
            };
            converted.map_err(|fault| HookError::Hook(fault.to_string()))?;
            Ok(step.pragma_update(None, "application_id", APPLICATION_ID)?)
        })
    };
    Migrations::from_iter((1..).zip(STEPS).map(step)).to_latest(database)
}
