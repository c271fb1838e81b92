//! Limits how much a model may unpack to, so that a small file cannot claim all memory.

use std::cell::Cell;

use anyhow::{Context, Result};

/// A model may have this many numbers, and [`NUMBERS_PER_BYTE`] more for each of its bytes.
const FIXED_ALLOWANCE: usize = 4_000_000;
const NUMBERS_PER_BYTE: usize = 64;
const MAX_NUMBERS: usize = 500_000_000;

/// How many more numbers a model may unpack to.
pub struct NumberBudget(Cell<usize>);

impl NumberBudget {
    /// The budget of a model whose file and buffers have this many bytes in all.
    pub fn for_size(bytes: usize) -> Self {
        Self(Cell::new((FIXED_ALLOWANCE + NUMBERS_PER_BYTE * bytes).min(MAX_NUMBERS)))
    }

    /// Pays for `count` items of `width` numbers. This must come before any allocation whose size
    /// the file states.
    pub fn spend(&self, count: usize, width: usize) -> Result<()> {
        let left = self.0.get().checked_sub(count.saturating_mul(width));
        self.0.set(left.context("it claims far more data than a file of its size could hold")?);
        Ok(())
    }
}
