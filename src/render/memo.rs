//! Keeps drawings that are slow to make, for the frames that follow.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub struct Memo<Key, Value>(Mutex<HashMap<Key, Arc<Value>>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Eq + Hash, Value> Memo<Key, Value> {
    /// The value that is kept for `key`, or else a new one. Other threads go on while that is made.
    /// When `most_kept` values are there already, they are all dropped.
    pub fn get(&self, key: Key, most_kept: usize, make: impl FnOnce() -> Value) -> Arc<Value> {
        if let Some(known) = self.kept().get(&key) {
            return Arc::clone(known);
        }
        let value = Arc::new(make());

        let mut kept = self.kept();
        if kept.len() >= most_kept {
            kept.clear();
        }
        kept.insert(key, Arc::clone(&value));
        value
    }

    fn kept(&self) -> MutexGuard<'_, HashMap<Key, Arc<Value>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_made_once_until_it_is_crowded_out() {
        let memo = Memo::default();
        assert_eq!(*memo.get('a', 2, || 1), 1);
        assert_eq!(*memo.get('b', 2, || 2), 2);
        assert_eq!(*memo.get('a', 2, || 3), 1);
        assert_eq!(*memo.get('c', 2, || 4), 4);
        assert_eq!(*memo.get('a', 2, || 5), 5);
    }
}
