//! The `print<…>` passes, which write to standard error as LLVM's do.

use irpad_ir::{BlockId, CycleId, Cycles, GlobalId, InstId, MdKind, MetadataId, Module};
use irpad_source::Diagnostic;
use irpad_syntax::Excerpts;
use rustc_hash::FxHashMap;

use super::uniformity::Uniformity;
use super::{Analyses, LoopId, Loops};
use crate::{Context, Remark, Remedy};

/// Each level of a tree is indented, so the printout of a chain grows with its square.
const MAX_PRINTED_BYTES: usize = 256 << 20;

/// The printout of an analysis of one function.
struct Page<'a, 'm> {
    module: &'m Module,
    function: GlobalId,
    analyses: &'a mut Analyses,
    text: &'a mut Excerpts<'m>,
    out: &'a mut Vec<u8>,
    /// How long `out` may get.
    room: usize,
}

fn print(module: &Module, context: &mut Context, title: [&str; 2], body: fn(&mut Page)) {
    context.analyses.preserve();
    let mut text = Excerpts::new(module);
    let mut room = MAX_PRINTED_BYTES;
    for function in module.definitions() {
        text.enter(function);
        let mut out =
            [title[0].as_bytes(), module.name_bytes(function.into()), title[1].as_bytes(), b"\n"].concat();
        body(&mut Page {
            module,
            function,
            analyses: &mut context.analyses,
            text: &mut text,
            out: &mut out,
            room,
        });
        if out.len() > room {
            context.printed = Vec::new();
            let message = format!("the printout is larger than the limit of {} MiB", MAX_PRINTED_BYTES >> 20);
            return context.diagnostics.push(Diagnostic::error(module[function].span, message));
        }
        room -= out.len();
        context.printed.push(out);
    }
}

pub fn dominators(module: &mut Module, context: &mut Context) {
    print(module, context, ["DominatorTree for function: ", ""], |page| {
        let tree = page.analyses.dominators(page.module, page.function);
        let blocks = tree.graph.preorder();
        page.tree("Dominator", blocks, |block| tree.immediate(block), &blocks[..1]);
    });
}

pub fn post_dominators(module: &mut Module, context: &mut Context) {
    print(module, context, ["PostDominatorTree for function: ", ""], |page| {
        let tree = page.analyses.post_dominators(page.module, page.function);
        page.tree("PostDominator", tree.blocks(), |block| tree.immediate(block), &tree.roots);
    });
}

pub fn loops(module: &mut Module, context: &mut Context) {
    print(module, context, ["Loop info for function '", "':"], |page| {
        let loops = page.analyses.loops(page.module, page.function);
        let mut pending: Vec<_> = loops.outermost.iter().map(|&id| (id, 1)).collect();
        while let Some((id, depth)) = pending.pop().filter(|_| page.has_room()) {
            page.natural_loop(&loops, id, depth);
            pending.extend(loops[id].children.iter().rev().map(|&child| (child, depth + 1)));
        }
    });
}

pub fn cycles(module: &mut Module, context: &mut Context) {
    print(module, context, ["CycleInfo for function: ", ""], |page| {
        let cycles = page.analyses.cycles(page.module, page.function);
        let mut pending: Vec<_> = cycles.outermost().rev().collect();
        while let Some(cycle) = pending.pop().filter(|_| page.has_room()) {
            page.cycle(&"    ".repeat(cycles.depth(cycle)), &cycles, cycle);
            pending.extend(cycles[cycle].children.iter().rev());
        }
    });
}

pub fn uniformity(module: &mut Module, context: &mut Context) {
    print(module, context, ["UniformityInfo for function '", "':"], |page| {
        let found = Uniformity::new(page.module, page.function, page.analyses);
        if found.is_all_uniform() {
            return page.line("ALL VALUES UNIFORM");
        }
        page.divergence_summary(&found);
        page.module
            .function(page.function)
            .blocks
            .iter()
            .for_each(|&block| page.divergence_in(&found, block));
    });
    if module.triple.is_empty() {
        let message = "Without a target no branch divides threads, so all values are uniform.".into();
        context.remarks.push(Remark {
            message,
            remedy: Some(Remedy::Flags("Use AMDGPU", vec!["-mtriple=amdgcn".into()])),
        });
    }
}

impl Page<'_, '_> {
    fn has_room(&self) -> bool {
        self.out.len() <= self.room
    }

    fn write(&mut self, text: impl AsRef<[u8]>) {
        if self.has_room() {
            self.out.extend_from_slice(text.as_ref());
        }
    }

    fn line(&mut self, text: impl AsRef<[u8]>) {
        self.write(text);
        self.write("\n");
    }

    /// Without `%` or quotes.
    fn label(&mut self, block: BlockId) {
        match self.module.name_bytes(block.into()) {
            [] => self.out.extend(self.text.name(block.into()).bytes().skip(1)),
            name => self.write(name),
        }
    }

    fn instruction(&mut self, before: &str, inst: InstId) {
        let text = self.text.instruction(inst);
        self.line(format!("{before}{text}"));
    }

    fn tree(
        &mut self,
        kind: &str,
        blocks: &[BlockId],
        parent: impl Fn(BlockId) -> Option<BlockId>,
        roots: &[BlockId],
    ) {
        self.line("=".repeat(29) + &"-".repeat(32));
        self.line(format!("Inorder {kind} Tree: DFSNumbers invalid: 0 slow queries."));
        let mut children = FxHashMap::<_, Vec<_>>::default();
        blocks.iter().for_each(|&block| children.entry(parent(block)).or_default().push(Some(block)));
        let mut pending = vec![((kind == "Dominator").then(|| roots[0]), 1)];
        while let Some((node, level)) = pending.pop().filter(|_| self.has_room()) {
            let name = node.map_or(" <<exit node>>".into(), |block| self.text.name(block.into()));
            let (indent, unnumbered) = ("  ".repeat(level), u32::MAX);
            self.line(format!("{indent}[{level}] {name} {{{unnumbered},{unnumbered}}} [{}]", level - 1));
            pending
                .extend(children.remove(&node).into_iter().flatten().rev().map(|child| (child, level + 1)));
        }
        let roots: String = roots.iter().map(|&root| self.text.name(root.into()) + " ").collect();
        self.line(format!("Roots: {roots}"));
    }

    fn natural_loop(&mut self, loops: &Loops, id: LoopId, depth: usize) {
        let (module, header) = (self.module, loops[id].header);
        let describe = |&block: &BlockId| {
            let roles = [
                ("<header>", block == header),
                ("<latch>", module.successors(block).any(|target| target == header)),
                ("<exiting>", loops.is_exiting(module, id, block)),
            ];
            self.text.name(block.into()) + &roles.map(|(role, holds)| if holds { role } else { "" }).concat()
        };
        let blocks = loops[id].blocks.iter().map(describe).collect::<Vec<_>>().join(",");
        let parallel = if is_parallel(module, loops, id) { "Parallel " } else { "" };
        self.line(format!(
            "{}{parallel}Loop at depth {depth} containing: {blocks}",
            "    ".repeat(depth - 1)
        ));
    }

    fn cycle(&mut self, before: &str, cycles: &Cycles, cycle: CycleId) {
        let entries = &cycles[cycle].entries;
        self.write(format!("{before}depth={}: entries", cycles.depth(cycle)));
        for (index, &entry) in entries.iter().enumerate() {
            self.write(if index == 0 { "(" } else { " " });
            self.label(entry);
        }
        self.write(")");
        for block in cycles.blocks(cycle).filter(|block| !entries.contains(block)) {
            self.write(" ");
            self.label(block);
        }
        self.line("");
    }

    fn divergence_summary(&mut self, found: &Uniformity) {
        let arguments = self.module.function(self.function).arguments.iter();
        for (index, &argument) in arguments.filter(|&&argument| found.is_divergent(argument)).enumerate() {
            let title = if index == 0 { "DIVERGENT ARGUMENTS:\n" } else { "" };
            let argument = self.text.operand(argument.into());
            self.line(format!("{title}  DIVERGENT: {argument}"));
        }
        for (title, cycles) in [
            ("CYCLES ASSUMED DIVERGENT:\n", &found.assumed_divergent),
            ("CYCLES WITH DIVERGENT EXIT:\n", &found.with_divergent_exit),
        ] {
            self.write(if cycles.is_empty() { "" } else { title });
            cycles.iter().for_each(|&cycle| self.cycle("  ", &found.cycles, cycle));
        }
        self.write(if found.late_uses.is_empty() { "" } else { "\nTEMPORAL DIVERGENCE LIST:\n" });
        for late in &found.late_uses {
            self.instruction("Value         :", late.value);
            self.instruction("Used by       :", late.user);
            self.cycle("Outside cycle :", &found.cycles, late.cycle);
            self.line("");
        }
    }

    fn divergence_in(&mut self, found: &Uniformity, block: BlockId) {
        self.write("\nBLOCK ");
        self.label(block);
        self.line("\nDEFINITIONS");
        for inst in self.module.block_insts(block) {
            self.write(if self.module[inst].op.is_terminator() { "TERMINATORS\n" } else { "" });
            self.instruction(if found.is_divergent(inst) { "  DIVERGENT: " } else { "             " }, inst);
        }
        self.line("END BLOCK");
    }
}

/// Whether the loop's metadata promises that no access to memory depends on another iteration.
fn is_parallel(module: &Module, loops: &Loops, id: LoopId) -> bool {
    let members =
        |node: MetadataId| module.metadata.tuple(node).into_iter().flatten().filter_map(|it| it.as_ref());
    let mut tags = loops
        .latches(module, id)
        .map(|latch| module[module.terminator(latch)?].attachments.get(MdKind::LOOP));
    let Some(tag) = tags.next().flatten().filter(|&tag| members(tag).next() == Some(tag)) else {
        return false;
    };
    let lists_groups = |&option: &MetadataId| {
        members(option).next().and_then(|key| module.metadata_string(key))
            == Some(b"llvm.loop.parallel_accesses")
    };
    let groups: Vec<_> = members(tag).find(lists_groups).into_iter().flat_map(members).collect();
    let is_promised = |inst: InstId| {
        let attached = |kind| module[inst].attachments.get(kind).into_iter();
        let mut own = attached(MdKind::ACCESS_GROUP).flat_map(|node| members(node).chain([node]));
        own.any(|group| groups.contains(&group))
            || attached(MdKind::MEM_PARALLEL_LOOP_ACCESS).flat_map(members).any(|other| other == tag)
    };
    let mut insts = loops[id].blocks.iter().flat_map(|&block| module.block_insts(block));
    tags.all(|other| other == Some(tag))
        && insts.all(|inst| !module.touches_memory(inst) || is_promised(inst))
}
