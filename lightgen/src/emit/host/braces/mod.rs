//! What the hosts share that are printed statement by statement, with each lane a number of its own.

pub(super) mod body;
pub(super) mod facts;
pub(super) mod lanes;
pub(super) mod listing;
pub(super) mod scan;
pub(super) mod sites;
pub(super) mod spelling;
pub(super) mod text;
pub(super) mod wrap;
