//! Work that is done once over all time, and cached under a key of its inputs.
//!
//! A bake's table must be a pure function of what it hashes. A cached table is then the same as a
//! fresh one, and whoever samples it stays a pure function of time.

mod cache;
mod key;

pub use cache::BakeCache;
pub use key::{BakeKey, KeyHasher};

/// One piece of work over all time, with its inputs.
pub trait Bake {
    /// The result, which is kept in the cache and shared by every timeline that has these inputs.
    type Table: Send + Sync + 'static;

    /// Sets this kind of bake's keys apart from those of every other kind.
    const KIND: &'static str;

    /// Hashes all that the table depends on. Anything left out gives stale tables, and anything
    /// extra makes unrelated edits bake again.
    fn hash_inputs(&self, hasher: &mut KeyHasher);

    fn run(&self) -> Self::Table;

    /// Roughly how many bytes of memory a table takes.
    fn size_of(table: &Self::Table) -> usize;
}
