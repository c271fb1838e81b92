//! Keeps the tables of recent bakes in memory.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Bake;
use super::key::{BakeKey, KeyHasher};

/// How many bytes of tables a cache keeps, unless it is told otherwise.
const DEFAULT_CAPACITY: usize = 64 << 20;
/// A table counts as at least this many bytes, which bounds the number of tables too.
const SMALLEST_ENTRY: usize = 16 << 10;

/// The tables of recent bakes, for a program that loads the same script again and again.
///
/// When it is full, it drops the tables that have gone unused for longest.
#[derive(Debug)]
pub struct BakeCache {
    capacity: usize,
    contents: Mutex<Contents>,
}

#[derive(Debug, Default)]
struct Contents {
    entries: HashMap<BakeKey, CachedTable>,
    total_size: usize,
    /// This counts up with every use of an entry.
    clock: u64,
}

#[derive(Debug)]
struct CachedTable {
    table: Arc<dyn Any + Send + Sync>,
    size: usize,
    last_used: u64,
}

impl Default for BakeCache {
    fn default() -> Self {
        Self::with_capacity(DEFAULT_CAPACITY)
    }
}

impl BakeCache {
    /// A cache of at most `capacity` bytes.
    fn with_capacity(capacity: usize) -> Self {
        Self { capacity, contents: Mutex::default() }
    }

    /// A cache for a program that loads only once. It keeps nothing, and spends no time on keys.
    pub fn disabled() -> Self {
        Self::with_capacity(0)
    }

    /// The table of a bake, which is run only if no table has the same key.
    pub fn table<B: Bake>(&self, bake: &B) -> Arc<B::Table> {
        if self.capacity == 0 {
            return Arc::new(bake.run());
        }

        let mut hasher = KeyHasher::default();
        hasher.text(B::KIND);
        bake.hash_inputs(&mut hasher);
        let key = hasher.key();
        if let Some(table) = self.find(key) {
            return table;
        }

        // The lock is free while the bake runs. At worst, two threads make the same table.
        let table = Arc::new(bake.run());
        self.keep(key, &table, B::size_of(&table));
        table
    }

    pub fn find<Table: Send + Sync + 'static>(&self, key: BakeKey) -> Option<Arc<Table>> {
        self.contents().get(key)
    }

    /// Keeps a table that takes `size` bytes, unless that is more than the cache holds.
    pub fn keep<Table: Send + Sync + 'static>(
        &self,
        key: BakeKey,
        table: &Arc<Table>,
        size: usize,
    ) {
        let size = size.max(SMALLEST_ENTRY);
        if size <= self.capacity {
            let mut contents = self.contents();
            contents.shrink_to(self.capacity - size);
            contents.insert(key, table.clone(), size);
        }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Contents {
    fn get<Table: Send + Sync + 'static>(&mut self, key: BakeKey) -> Option<Arc<Table>> {
        let entry = self.entries.get_mut(&key)?;
        self.clock += 1;
        entry.last_used = self.clock;
        Arc::clone(&entry.table).downcast().ok()
    }

    fn insert(&mut self, key: BakeKey, table: Arc<dyn Any + Send + Sync>, size: usize) {
        self.remove(key);
        self.clock += 1;
        self.entries.insert(key, CachedTable { table, size, last_used: self.clock });
        self.total_size += size;
    }

    fn remove(&mut self, key: BakeKey) {
        if let Some(entry) = self.entries.remove(&key) {
            self.total_size -= entry.size;
        }
    }

    fn shrink_to(&mut self, size: usize) {
        while self.total_size > size
            && let Some((&oldest, _)) = self.entries.iter().min_by_key(|(_, entry)| entry.last_used)
        {
            self.remove(oldest);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    const MIB: usize = 1 << 20;

    /// A bake whose table is its input, and takes that many mebibytes.
    struct Echo<'a> {
        input: usize,
        runs: &'a RefCell<Vec<usize>>,
    }

    impl Bake for Echo<'_> {
        type Table = usize;
        const KIND: &'static str = "echo";

        fn hash_inputs(&self, hasher: &mut KeyHasher) {
            hasher.count(self.input);
        }

        fn run(&self) -> usize {
            self.runs.borrow_mut().push(self.input);
            self.input
        }

        fn size_of(table: &usize) -> usize {
            table * MIB
        }
    }

    /// Asks for the table of each input in turn, and returns the inputs that were baked.
    fn baked(cache: BakeCache, inputs: &[usize]) -> Vec<usize> {
        let runs = RefCell::default();
        for &input in inputs {
            assert_eq!(*cache.table(&Echo { input, runs: &runs }), input);
        }
        runs.into_inner()
    }

    #[test]
    fn the_same_inputs_are_baked_once() {
        assert_eq!(baked(BakeCache::default(), &[1, 2, 1, 2]), [1, 2]);
    }

    #[test]
    fn a_full_cache_drops_the_table_that_has_gone_unused_for_longest() {
        let cache = BakeCache::with_capacity(8 * MIB);
        assert_eq!(baked(cache, &[2, 3, 2, 4, 2, 3]), [2, 3, 4, 3]);
    }

    #[test]
    fn a_table_that_could_never_fit_drops_no_others() {
        let cache = BakeCache::with_capacity(8 * MIB);
        assert_eq!(baked(cache, &[2, 9, 2, 9]), [2, 9, 9]);
    }

    #[test]
    fn a_disabled_cache_bakes_every_time() {
        assert_eq!(baked(BakeCache::disabled(), &[0, 0]), [0, 0]);
    }
}
