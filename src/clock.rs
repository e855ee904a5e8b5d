//! The date, which the core is given as an argument.

use time::{Date, OffsetDateTime};

/// Waivers end by the day in UTC, so that CI and the cluster agree wherever they run.
pub fn today() -> Date {
    OffsetDateTime::now_utc().date()
}
