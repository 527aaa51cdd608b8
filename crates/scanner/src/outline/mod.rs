//! What evmole tells of a contract: its functions, its dead ends and the types in its storage.

mod worker;

use std::collections::HashSet;

use alloy::primitives::{Selector, U256};
use evmole::{
    Contract, ContractInfoArgs, DynSolType, contract_info,
    control_flow_graph::{BlockType, ControlFlowGraph},
};
use revm::bytecode::{OpCode, opcode as op};
use serde::{Deserialize, Serialize};

use crate::limits::{FUNCTIONS, LAYOUT_FUNCTIONS};
pub use worker::isolate;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outline {
    #[serde(with = "by_name")]
    pub functions: Vec<(Selector, Vec<DynSolType>)>,
    /// Where the blocks start from which every path reverts.
    pub dead_ends: HashSet<usize>,
    /// Slots that hold the length of an array or a string.
    pub lengths: HashSet<U256>,
    pub complete: bool,
}

impl Outline {
    /// Asks for one part at a time, most needed first. `tell` gets all that is known after each, and says whether to go on.
    fn draw(code: &[u8], mut tell: impl FnMut(&Self) -> bool) {
        let (code, mut outline) = (without_large_copies(code), Self::default());
        let args = || ContractInfoArgs::new(&code);
        let named = contract_info(args().with_selectors());
        let count = named.functions.as_ref().map_or(0, Vec::len);
        let further = [
            (count <= FUNCTIONS).then(|| args().with_arguments()),
            Some(args().with_control_flow_graph()),
            (count <= LAYOUT_FUNCTIONS).then(|| args().with_storage()),
        ];
        for part in [named].into_iter().chain(further.into_iter().flatten().map(contract_info)) {
            outline.take(part);
            if !tell(&outline) {
                return;
            }
        }
    }

    fn take(&mut self, Contract { functions, storage, control_flow_graph, .. }: Contract) {
        if let Some(functions) = functions {
            self.complete = functions.len() <= FUNCTIONS && functions.iter().all(|it| it.arguments.is_some());
            let kept = functions.into_iter().take(FUNCTIONS);
            self.functions = kept.map(|it| (it.selector.into(), it.arguments.unwrap_or_default())).collect();
        }
        let sized = |kind: &str| kind.ends_with("[]") || matches!(kind, "string" | "bytes");
        let lengths = storage.into_iter().flatten().filter(|record| sized(&record.r#type));
        self.lengths.extend(lengths.map(|record| U256::from_be_bytes(record.slot)));
        self.dead_ends.extend(control_flow_graph.iter().flat_map(dead_ends));
    }
}

/// Types as Solidity writes them.
mod by_name {
    use serde::{Deserializer, Serializer, de::Error};

    use super::*;

    type Functions = Vec<(Selector, Vec<DynSolType>)>;

    pub fn serialize<S: Serializer>(functions: &Functions, to: S) -> Result<S::Ok, S::Error> {
        let names = |kinds: &[DynSolType]| kinds.iter().map(ToString::to_string).collect::<Vec<_>>();
        to.collect_seq(functions.iter().map(|(selector, kinds)| (selector, names(kinds))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Functions, D::Error> {
        let kinds = |names: Vec<String>| {
            names.iter().map(|name| name.parse().map_err(D::Error::custom)).collect::<Result<_, _>>()
        };
        let functions = Vec::<(Selector, Vec<String>)>::deserialize(from)?;
        functions.into_iter().map(|(selector, names)| Ok((selector, kinds(names)?))).collect()
    }
}

/// evmole keeps every copy of code that is made to memory, so a loop of large ones could take gigabytes. It needs only
/// the small ones, by which Vyper reads its table of selectors. The others become copies of calldata, which it caps.
fn without_large_copies(code: &[u8]) -> Vec<u8> {
    let (mut code, mut at) = (code.to_vec(), 0);
    // For each value pushed since the last jump target, whether it is known to be small. `None` in data.
    let mut stack = Some(Vec::new());
    while let Some(&byte) = code.get(at) {
        let instruction = OpCode::new(byte).filter(|instruction| !instruction.info().is_terminating());
        match (instruction, stack.as_mut()) {
            _ if byte == op::JUMPDEST => stack = Some(Vec::new()),
            (Some(instruction), Some(small)) if byte != op::JUMP => {
                if byte == op::CODECOPY && small.iter().rev().nth(2) != Some(&true) {
                    code[at] = op::CALLDATACOPY;
                }
                match byte {
                    op::DUP1..=op::DUP16 => small.push(false),
                    op::SWAP1..=op::SWAP16 => {
                        let depth = usize::from(byte - op::SWAP1) + 1;
                        small.splice(..0, vec![false; (depth + 1).saturating_sub(small.len())]);
                        let top = small.len() - 1;
                        small.swap(top, top - depth);
                    }
                    _ => {
                        small.truncate(small.len().saturating_sub(instruction.inputs().into()));
                        small.extend((0..instruction.outputs()).map(|_| byte == op::PUSH1));
                    }
                }
            }
            _ => stack = None,
        }
        at += 1 + if (op::PUSH1..=op::PUSH32).contains(&byte) { usize::from(byte - op::PUSH0) } else { 0 };
    }
    code
}

fn dead_ends(flow: &ControlFlowGraph) -> HashSet<usize> {
    let mut dead = HashSet::new();
    // Compilers put reverts after the code that jumps to them, so a few backward passes find nearly all.
    for _ in 0..3 {
        for (start, block) in flow.blocks.iter().rev() {
            let doomed = match &block.btype {
                BlockType::Terminate { success } => !success,
                BlockType::Jump { to } => dead.contains(to),
                BlockType::Jumpi { true_to, false_to } => dead.contains(true_to) && dead.contains(false_to),
                BlockType::DynamicJump { .. } | BlockType::DynamicJumpi { .. } => false,
            };
            if doomed {
                dead.insert(*start);
            }
        }
    }
    dead
}

#[cfg(test)]
mod tests {
    use alloy::hex;

    use super::*;

    #[test]
    fn only_a_copy_that_is_known_to_be_small_is_left_to_evmole() {
        let cases = [
            ("60025f5f39", "60025f5f39"),
            ("5f6002908039", "5f6002908039"),
            ("6180005f5f39", "6180005f5f37"),
            // A jump could bring any size.
            ("60025b5f5f39", "60025b5f5f37"),
            // Neither is an instruction.
            ("60390039", "60390039"),
        ];
        for (code, given) in cases {
            assert_eq!(hex::encode(without_large_copies(&hex::decode(code).unwrap())), given);
        }
    }
}
