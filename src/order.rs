//! Puts things in order: each after what it depends on, or spread out evenly.
//!
//! Nothing here recurses, so a chain of dependencies may be of any length.

/// A cycle with more names than this is shortened in a message.
const MOST_NAMES_SHOWN: usize = 50;

/// The nodes of a graph in dependency order, and the cycles that spoil that order.
pub struct DependencyOrder {
    /// Every node, each after those that it needs, except within a cycle.
    pub order: Vec<usize>,
    /// Cycles that share no node. Each node needs the next, and the last needs the first.
    pub cycles: Vec<Vec<usize>>,
}

/// Orders the nodes `0..count` by a depth-first search. `needs` gives the nodes that one needs.
pub fn dependency_order<Needs: IntoIterator<Item = usize>>(
    count: usize,
    needs: impl Fn(usize) -> Needs,
) -> DependencyOrder {
    let mut search = Search {
        states: vec![State::Unseen; count],
        path: Vec::new(),
        first_unreported: 0,
        result: DependencyOrder { order: Vec::with_capacity(count), cycles: Vec::new() },
    };
    for start in 0..count {
        search.visit(start, &needs);
        while let Some(last) = search.path.last_mut() {
            match last.remaining_needs.next() {
                Some(needed) => search.visit(needed, &needs),
                None => search.finish_last(),
            }
        }
    }
    search.result
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    /// The node is on the search's path, at this depth.
    Open(usize),
    Done,
}

struct OpenNode<Needs> {
    node: usize,
    remaining_needs: Needs,
}

struct Search<Needs> {
    states: Vec<State>,
    /// The nodes that are being searched. Each needs the next.
    path: Vec<OpenNode<Needs>>,
    /// The nodes on the path before this depth may be in a cycle that is listed already.
    first_unreported: usize,
    result: DependencyOrder,
}

impl<Needs> Search<Needs> {
    fn visit<List: IntoIterator<IntoIter = Needs>>(
        &mut self,
        node: usize,
        needs: impl Fn(usize) -> List,
    ) {
        match self.states[node] {
            State::Unseen => {
                self.states[node] = State::Open(self.path.len());
                self.path.push(OpenNode { node, remaining_needs: needs(node).into_iter() });
            }
            State::Open(depth) if depth >= self.first_unreported => {
                let cycle = self.path[depth..].iter().map(|open| open.node).collect();
                self.result.cycles.push(cycle);
                self.first_unreported = self.path.len();
            }
            State::Open(_) | State::Done => {}
        }
    }

    /// Moves the last node of the path, whose needs have all been visited, to the order.
    fn finish_last(&mut self) {
        let Some(OpenNode { node, .. }) = self.path.pop() else { return };
        self.states[node] = State::Done;
        self.result.order.push(node);
        self.first_unreported = self.first_unreported.min(self.path.len());
    }
}

/// Writes the names of a cycle as `A -> B -> A`.
pub fn describe_cycle(mut names: Vec<String>) -> String {
    names.dedup();
    if names.len() > MOST_NAMES_SHOWN {
        names.truncate(MOST_NAMES_SHOWN);
        names.push("...".into());
    }
    if names.len() == 1 || names.first() != names.last() {
        names.push(names[0].clone());
    }
    names.join(" -> ")
}

/// A sort key for the indices of a list. It puts the list's start first, then its middle, then its
/// quarters, and so on, so that any first few indices cover the whole list.
pub fn spread_rank(index: usize) -> usize {
    index.reverse_bits()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order_of(needs: &[&[usize]]) -> DependencyOrder {
        dependency_order(needs.len(), |node| needs[node].iter().copied())
    }

    #[test]
    fn a_node_comes_after_those_that_it_needs() {
        let ordered = order_of(&[&[2, 1], &[3], &[3], &[]]);
        assert_eq!(ordered.order, [3, 2, 1, 0]);
        assert!(ordered.cycles.is_empty());
    }

    #[test]
    fn cycles_that_share_a_node_are_listed_once() {
        let ordered = order_of(&[&[1, 2], &[0], &[0], &[3]]);
        assert_eq!(ordered.cycles, [vec![0, 1], vec![3]]);
    }

    #[test]
    fn spread_order_starts_with_the_halves_and_the_quarters() {
        let mut indices: Vec<usize> = (0..8).collect();
        indices.sort_by_key(|&index| spread_rank(index));
        assert_eq!(indices, [0, 4, 2, 6, 1, 5, 3, 7]);
    }
}
