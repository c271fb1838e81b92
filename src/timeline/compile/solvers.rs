//! IK and AIM.

use std::collections::BTreeMap;

use super::Compiler;
use crate::diagnostic::{Diagnostic, plural};
use crate::rig::BoneId;
use crate::script::SolverLine;
use crate::timeline::Solver;

const LONGEST_CHAIN: usize = 1000;

impl Compiler<'_> {
    pub(super) fn add_solvers(&mut self) {
        for line in self.script.solvers() {
            let chain = self.find_bone(&line.bone).map(|tip| self.chain(line, tip));
            let chain = chain.and_then(|chain| self.problems.note(chain));
            let target = self.formula(&line.target);
            let [guide, weight] = [&line.guide, &line.weight]
                .map(|option| option.as_ref().and_then(|text| self.formula(text)));
            let (Some(chain), Some(target)) = (chain, target) else { continue };
            for &bone in &chain {
                self.graph.bones[bone].solver = Some(self.graph.solvers.next_idx());
            }
            let is_aim = line.chain.is_none();
            self.graph.solvers.push(Solver {
                span: line.bone.span,
                chain,
                is_aim,
                detours: BTreeMap::new(),
                target,
                guide,
                weight,
            });
        }
    }

    fn chain(&self, line: &SolverLine, tip: BoneId) -> Result<Vec<BoneId>, Diagnostic> {
        let graph = &self.graph;
        let wanted = line.chain.unwrap_or(1) as usize;
        let error = |message: String| Diagnostic::error(message).at(line.bone.span);
        let mut chain: Vec<BoneId> = std::iter::once(tip)
            .chain(graph.ancestors(tip))
            .take(wanted.min(LONGEST_CHAIN))
            .collect();
        if chain.len() < wanted && !chain.iter().any(|bone| self.orphans.contains(bone)) {
            let most = plural(chain.len(), "bone");
            return Err(error(format!("a chain of {wanted} is too long: the most here is {most}"))
                .help(format!("write `chain={}`", chain.len())));
        }
        // A second solver would undo the work of the first.
        if let Some((bone, other)) =
            chain.iter().find_map(|&bone| Some((bone, graph.bones[bone].solver?)))
        {
            return Err(error(format!("two solvers turn `{}`", graph.bones[bone].bone.name))
                .label(graph.solvers[other].span, "the other one")
                .help("shorten a chain, so that each bone has one IK or AIM"));
        }
        chain.reverse();
        Ok(chain)
    }
}
