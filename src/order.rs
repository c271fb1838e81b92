//! Puts things in order: after what they depend on, or spread out. Nothing recurses, so any depth is safe.

pub struct Ordered {
    /// Every node, each after those it needs, except within a cycle.
    pub order: Vec<usize>,
    /// Cycles that share no node. Each node needs the next, and the last needs the first.
    pub cycles: Vec<Vec<usize>>,
}

pub fn order<Needs: Iterator<Item = usize>>(
    count: usize,
    needs: impl Fn(usize) -> Needs,
) -> Ordered {
    #[derive(Clone, Copy)]
    enum State {
        Unseen,
        /// At this place on the path.
        Open(usize),
        Done,
    }
    let mut states = vec![State::Unseen; count];
    let mut ordered = Ordered { order: Vec::with_capacity(count), cycles: Vec::new() };
    let mut path: Vec<(usize, Needs)> = Vec::new();
    // Nodes on the path below this place may already be in a reported cycle.
    let mut reported_below = 0;
    for start in 0..count {
        let mut next = Some(start);
        loop {
            match next.map(|node| (node, states[node])) {
                Some((node, State::Unseen)) => {
                    states[node] = State::Open(path.len());
                    path.push((node, needs(node)));
                }
                Some((_, State::Open(place))) if place >= reported_below => {
                    ordered.cycles.push(path[place..].iter().map(|(node, _)| *node).collect());
                    reported_below = path.len();
                }
                Some(_) => {}
                None => {
                    ordered.order.extend(
                        path.pop()
                            .map(|(node, _)| node)
                            .inspect(|&node| states[node] = State::Done),
                    );
                    reported_below = reported_below.min(path.len());
                }
            }
            let Some((_, remaining)) = path.last_mut() else { break };
            next = remaining.next();
        }
    }
    ordered
}

/// `A -> B -> A`, shortened if the loop is very long.
pub fn describe_cycle(mut names: Vec<String>) -> String {
    const MOST_SHOWN: usize = 50;
    names.dedup();
    if names.len() > MOST_SHOWN {
        names.truncate(MOST_SHOWN);
        names.push("...".into());
    }
    if names.len() == 1 || names.first() != names.last() {
        names.push(names[0].clone());
    }
    names.join(" -> ")
}

/// Sorting by this covers a list early: its start, its middle, its quarters, and so on.
pub fn spread_rank(index: usize) -> usize {
    index.reverse_bits()
}
