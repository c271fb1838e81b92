//! How far each of a plan's products has come, and which are waiting for which.

use std::mem;

use index_vec::{IndexVec, index_vec};

use crate::render::product::ProductId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProductState {
    /// Nothing has asked for it yet.
    Unexamined,
    /// It was there already.
    Fresh,
    /// It has yet to be made.
    Pending,
    Made,
    /// It could not be made, or an input could not.
    Failed,
}

pub struct ProductStates {
    states: IndexVec<ProductId, ProductState>,
    /// For each pending product, how many of its inputs are pending too.
    missing_inputs: IndexVec<ProductId, usize>,
    /// For each pending product, those that are waiting for it.
    dependents: IndexVec<ProductId, Vec<ProductId>>,
}

impl ProductStates {
    pub fn new(count: usize) -> Self {
        Self {
            states: index_vec![ProductState::Unexamined; count],
            missing_inputs: index_vec![0; count],
            dependents: index_vec![Vec::new(); count],
        }
    }

    pub fn get(&self, product: ProductId) -> ProductState {
        self.states[product]
    }

    pub fn set(&mut self, product: ProductId, state: ProductState) {
        self.states[product] = state;
    }

    pub fn dependents(&self, product: ProductId) -> &[ProductId] {
        &self.dependents[product]
    }

    /// Records which of its inputs a product lacks. None of them may have failed.
    pub fn add_inputs(&mut self, product: ProductId, inputs: &[ProductId]) {
        for &input in inputs {
            if !matches!(self.states[input], ProductState::Fresh | ProductState::Made) {
                self.dependents[input].push(product);
                self.missing_inputs[product] += 1;
            }
        }
    }

    /// Whether all of a product's inputs are there.
    pub fn is_ready(&self, product: ProductId) -> bool {
        self.missing_inputs[product] == 0
    }

    /// Marks a product as made, and returns those that were waiting for nothing else.
    pub fn finish(&mut self, product: ProductId) -> Vec<ProductId> {
        self.states[product] = ProductState::Made;
        let mut ready = Vec::new();
        for dependent in mem::take(&mut self.dependents[product]) {
            self.missing_inputs[dependent] -= 1;
            if self.missing_inputs[dependent] == 0 {
                ready.push(dependent);
            }
        }
        ready
    }

    /// Marks a product as failed, with all that are waiting for it however indirectly. Returns
    /// those that had not failed before.
    pub fn fail(&mut self, product: ProductId) -> Vec<ProductId> {
        let mut failed = Vec::new();
        let mut unvisited = vec![product];
        while let Some(next) = unvisited.pop() {
            if self.states[next] != ProductState::Failed {
                self.states[next] = ProductState::Failed;
                failed.push(next);
                unvisited.append(&mut self.dependents[next]);
            }
        }
        failed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Product 2 needs 0 and 1, and product 3 needs 2.
    fn chain() -> (ProductStates, [ProductId; 4]) {
        let ids = [0, 1, 2, 3].map(ProductId::new);
        let mut states = ProductStates::new(4);
        for id in ids {
            states.set(id, ProductState::Pending);
        }
        states.add_inputs(ids[2], &ids[..2]);
        states.add_inputs(ids[3], &ids[2..3]);
        assert!(states.is_ready(ids[0]) && !states.is_ready(ids[2]));
        (states, ids)
    }

    #[test]
    fn a_product_is_ready_when_its_last_input_is_made() {
        let (mut states, ids) = chain();
        assert!(states.finish(ids[1]).is_empty());
        assert_eq!(states.finish(ids[0]), [ids[2]]);
    }

    #[test]
    fn a_failure_reaches_all_that_wait_for_it_just_once() {
        let (mut states, ids) = chain();
        assert_eq!(states.fail(ids[0]), [ids[0], ids[2], ids[3]]);
        assert_eq!(states.fail(ids[1]), [ids[1]]);
    }
}
