//! The one table of passes, for `-passes=`, the page's picker and the docs.

use irpad_ir::Module;

use crate::analysis::{fidelity, print};
use crate::{Context, amdgpu, structurize};

/// What a pipeline, or a part of one, runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Module,
    /// A cycle of the call graph.
    Cgscc,
    Function,
}

#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub name: &'static str,
    /// One sentence, and a second that starts "Unlike LLVM" if they differ. Empty keeps the pass out of lists.
    pub description: &'static str,
    /// Whether LLVM 22 has a pass of this name, whose output this one then reproduces.
    pub in_llvm: bool,
    /// Where in a pipeline it may stand, the outermost first.
    pub levels: &'static [Level],
    pub run: fn(&mut Module, &mut Context),
}

/// What the page shows a text through when the text names no pass.
pub const DEFAULT_PASS: &str = "expand-vp";
pub const PRE_ISEL_LOWERING: &str = "pre-isel-intrinsic-lowering";
/// And when it has a `@src` and a `@tgt`.
pub const SRC_TO_TGT: &str = "src-to-tgt";
/// Stands for `predicate<vf=N>` with any N.
pub(crate) const WIDENING: &str = "predicate<vf=4>";

/// A pass that, on the inputs which these functions of [`fidelity`] pick out, may differ from LLVM's.
macro_rules! with_fidelity {
    ($run:path, $($judge:ident),+) => {
        |module, context| {
            $(context.fidelity = context.fidelity.max(fidelity::$judge(module));)+
            $run(module, context)
        }
    };
}

pub const PASSES: &[Pass] = &[
    Pass {
        name: DEFAULT_PASS,
        description: "Turns every VP intrinsic into plain IR that means the same, on any target.",
        in_llvm: false,
        levels: &[Level::Module, Level::Function],
        run: crate::vp::expand_vp,
    },
    Pass {
        name: PRE_ISEL_LOWERING,
        description: "LLVM's VP expander, faults included: lowers the calls that the target cannot select.",
        in_llvm: true,
        levels: &[Level::Module],
        run: crate::pre_isel::lower_intrinsics,
    },
    Pass {
        name: "verify",
        description: "Checks that the IR is well formed, and changes nothing.",
        in_llvm: true,
        levels: &[Level::Module, Level::Function],
        run: |module, context| context.diagnostics.extend(irpad_ir::reverify(module)),
    },
    Pass {
        name: "print<domtree>",
        description: "Prints the tree of the blocks that every path from the entry must pass.",
        in_llvm: true,
        levels: &[Level::Function],
        run: print::dominators,
    },
    Pass {
        name: "print<postdomtree>",
        description: "Prints the tree of the blocks that every path to an exit must pass.",
        in_llvm: true,
        levels: &[Level::Function],
        run: print::post_dominators,
    },
    Pass {
        name: "print<loops>",
        description: "Prints the natural loops, with their headers, latches and exiting blocks.",
        in_llvm: true,
        levels: &[Level::Function],
        run: print::loops,
    },
    Pass {
        name: "print<cycles>",
        description: "Prints the cycles, which unlike loops may have several entries.",
        in_llvm: true,
        levels: &[Level::Function],
        run: print::cycles,
    },
    Pass {
        name: "print<uniformity>",
        description: "Prints which values and branches may differ between a GPU's threads. Unlike LLVM, it lists arguments and cycles in a fixed order, and knows fewer masks that make the thread's number uniform.",
        in_llvm: true,
        levels: &[Level::Function],
        run: with_fidelity!(print::uniformity, of_uniformity),
    },
    Pass {
        name: "structurizecfg",
        description: "Makes branches nest, so that a GPU can run both sides under a mask. Unlike LLVM, it has no cost model, so it may hoist other free instructions, and it refuses a switch.",
        in_llvm: true,
        levels: &[Level::Function],
        run: with_fidelity!(structurize::structurize, of_hoisting),
    },
    Pass {
        name: "structurizecfg<skip-uniform-regions>",
        description: "Like structurizecfg, but leaves alone the regions whose branches are uniform. Unlike LLVM, it keeps a phi's value where both edges lead to one block.",
        in_llvm: true,
        levels: &[Level::Function],
        run: with_fidelity!(structurize::structurize_divergent, of_hoisting, of_uniformity),
    },
    Pass {
        name: "amdgpu-annotate-uniform",
        description: "Tags the branches and loads that AMDGPU's scalar unit can handle. Unlike LLVM, it has a simple alias analysis, so it may tag fewer loads noclobber.",
        in_llvm: true,
        levels: &[Level::Function],
        run: with_fidelity!(amdgpu::annotate_uniform, of_clobbers),
    },
    Pass {
        name: "si-annotate-control-flow",
        description: "Wraps each divergent branch of structurized code in AMDGPU's intrinsics that switch threads off and on. Unlike LLVM, it refuses branches that do not nest, and r600.",
        in_llvm: true,
        levels: &[Level::Function],
        run: with_fidelity!(amdgpu::annotate_control_flow, of_uniformity),
    },
    Pass {
        name: "mem2reg",
        description: "Turns stack slots into SSA values, with a phi where stores meet. Unlike LLVM, it lacks some rare proofs, so it may keep a needless phi or assumption.",
        in_llvm: true,
        levels: &[Level::Function],
        run: with_fidelity!(crate::mem2reg::promote_slots, of_promotion),
    },
    Pass {
        name: "dce",
        description: "Removes unused instructions that have no effect. Unlike LLVM, it has one short list of library functions for all targets.",
        in_llvm: true,
        levels: &[Level::Function],
        run: with_fidelity!(crate::dce::remove_dead_code, of_dead_code),
    },
    Pass {
        name: "adce",
        description: "Removes all that no effect depends on, dead cycles and branches included.",
        in_llvm: true,
        levels: &[Level::Function],
        run: with_fidelity!(crate::adce::remove_dead_code, of_dead_code),
    },
    Pass {
        name: "lower-switch",
        description: "Turns each switch into a binary search. Unlike LLVM, it lacks a few rare ways to bound the value's range, so it may test more.",
        in_llvm: true,
        levels: &[Level::Function],
        run: with_fidelity!(crate::lower_switch::lower_switches, of_switches),
    },
    Pass {
        name: "instnamer",
        description: "Names the arguments, blocks and results that have only a number.",
        in_llvm: true,
        levels: &[Level::Function],
        run: crate::instnamer::name_values,
    },
    Pass {
        name: "expand-reductions",
        description: "Turns the vector reductions that the target lacks into shuffles and plain operations. Unlike LLVM, it keeps an unordered one of a scalable vector.",
        in_llvm: true,
        levels: &[Level::Function],
        run: with_fidelity!(crate::reductions::expand_reductions, of_reductions),
    },
    Pass {
        name: "scalarize-masked-mem-intrin",
        description: "Turns the masked accesses that the target lacks into a branch for each lane. Unlike LLVM, it keeps none for MVE, HVX or NVPTX, and does not read tune-cpu.",
        in_llvm: true,
        levels: &[Level::Function],
        run: with_fidelity!(crate::scalarize::scalarize_accesses, of_masked_accesses),
    },
    Pass {
        name: "predicate",
        description: "Turns branches into masks, and runs both sides in one block with loads, stores and divisions guarded.",
        in_llvm: false,
        levels: &[Level::Function],
        run: crate::predicate::convert_branches,
    },
    Pass {
        name: WIDENING,
        description: "Widens counted loops into VP calls of vf lanes: branches become masks, and the last iterations a shorter EVL.",
        in_llvm: false,
        levels: &[Level::Function],
        run: crate::predicate::widen_loops,
    },
    Pass {
        name: "split-aggregate-select",
        description: "Turns a select of structs or arrays into selects of their members, as SPIR-V before 1.4 needs.",
        in_llvm: false,
        levels: &[Level::Function],
        run: crate::aggregate_select::split_selects,
    },
    Pass {
        name: SRC_TO_TGT,
        description: "Puts each @tgt in the place of its @src, so that a rewrite in Alive2's form has a Before and an After.",
        in_llvm: false,
        levels: &[Level::Module],
        run: |module, _| crate::replace_sources(module),
    },
    Pass {
        name: "expand-overflow",
        description: "Turns the with.overflow intrinsics, scalar and vector, into plain arithmetic of the same width.",
        in_llvm: false,
        levels: &[Level::Function],
        run: crate::overflow::expand_overflow,
    },
    no_op("no-op-module", &[Level::Module]),
    no_op("no-op-cgscc", &[Level::Cgscc]),
    no_op("no-op-function", &[Level::Function]),
];

/// The expanders and the verifier. A program that names only this table links no other pass.
pub const CORE_PASSES: &[Pass] = &[PASSES[0], PASSES[1], PASSES[2]];

/// Every pass's description, with none of its code.
pub const LISTED_PASSES: [Pass; PASSES.len()] = {
    let (mut listed, mut index) = ([no_op("", &[]); PASSES.len()], 0);
    while index < PASSES.len() {
        listed[index] =
            Pass { run: |_, _| unreachable!("a listed pass is not for running"), ..PASSES[index] };
        index += 1;
    }
    listed
};

const fn no_op(name: &'static str, levels: &'static [Level]) -> Pass {
    Pass { name, description: "", in_llvm: true, levels, run: |_, _| {} }
}

/// Pairs each name with the file test of that name.
macro_rules! examples {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../../../tests/passes/examples/", $name, ".ll"))),)*] };
}

const EXAMPLES: &[(&str, &str)] = examples![
    "adce",
    "dce",
    "divergent-branch",
    "dominators",
    "expand-overflow",
    "expand-reductions",
    "expand-vp",
    "instnamer",
    "loops",
    "lower-switch",
    "mem2reg",
    "pre-isel-intrinsic-lowering",
    "predicate",
    "predicate-vf",
    "scalarize-masked-mem-intrin",
    "skip-uniform-regions",
    "split-aggregate-select",
    "src-to-tgt",
    "uniformity",
    "verify",
];

impl Pass {
    /// A short test that shows what the pass does.
    pub fn example(&self) -> Option<&'static str> {
        let file = match self.name {
            WIDENING => "predicate-vf",
            "print<domtree>" | "print<postdomtree>" => "dominators",
            "print<loops>" | "print<cycles>" => "loops",
            "print<uniformity>" => "uniformity",
            "structurizecfg" | "amdgpu-annotate-uniform" | "si-annotate-control-flow" => "divergent-branch",
            "structurizecfg<skip-uniform-regions>" => "skip-uniform-regions",
            name => name,
        };
        EXAMPLES.iter().find(|example| example.0 == file).map(|example| example.1)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::among(PASSES, name)
    }

    pub fn among(passes: &'static [Self], name: &str) -> Option<&'static Self> {
        let name = if name.starts_with("predicate<") { WIDENING } else { name };
        passes.iter().find(|pass| pass.name == name)
    }
}
