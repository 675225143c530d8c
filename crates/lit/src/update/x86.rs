//! Leaves open the parts of x86 assembly that change for no reason of interest. `scrub_asm_x86` in the script.

use super::outputs::replace_all;
use crate::Pattern;

/// Each differs from the script's default if it is set.
#[derive(Clone, Copy, Default)]
pub struct X86Options {
    pub keeps_stack_offsets: bool,
    pub hides_rip_symbols: bool,
    pub keeps_memory_shuffles: bool,
}

pub struct Scrubber {
    options: X86Options,
    /// An instruction with a comment that spells its result out, up to the `=` of that.
    shuffle: Pattern,
    spill_slot: Pattern,
    stack_slot: Pattern,
    rip_symbol: Pattern,
    constant_pool: Pattern,
}

const CONSTANT_POOL: &str = r"\.?LCPI[0-9]+_[0-9]+";

impl Scrubber {
    pub fn new(options: X86Options) -> Self {
        let pattern = |source| Pattern::new(source).expect("a valid pattern");
        Self {
            options,
            shuffle: pattern(r"^\s*\w+ [^#]+#+ ([xyz]mm\d+|mem)( \{%k\d+\}( \{z\})?)? = "),
            spill_slot: pattern(r"-?\d+\(%[er][sb]p\)"),
            stack_slot: pattern(r"\d+\(%[er]sp\)"),
            rip_symbol: pattern(r"[.\w]+\(%rip\)"),
            constant_pool: pattern(CONSTANT_POOL),
        }
    }

    pub fn scrub(&self, line: String) -> String {
        let mut line = self.without_shuffle_operands(&line).unwrap_or(line);
        if (line.ends_with("Spill") || line.ends_with("Reload"))
            && let Some(slot) = self.spill_slot.find(&line)
        {
            let width = if line[slot.clone()].contains("%e") { "e" } else { "r" };
            line.replace_range(slot, &["{{[-0-9]+}}(%", width, "{{[sb]}}p)"].concat());
        }
        if !self.options.keeps_stack_offsets {
            let open = |slot: &str| ["{{[0-9]+}}", slot.trim_start_matches(|c| c != '(')].concat();
            line = replace_all(&self.stack_slot, &line, open);
        }
        if self.options.hides_rip_symbols {
            line = replace_all(&self.rip_symbol, &line, |_| "{{.*}}(%rip)".into());
        }
        replace_all(&self.constant_pool, &line, |_| ["{{", CONSTANT_POOL, "}}"].concat())
    }

    fn without_shuffle_operands(&self, line: &str) -> Option<String> {
        let lanes = &line[self.shuffle.find(line)?.end..];
        if self.options.keeps_memory_shuffles && lanes.contains("mem") {
            return None;
        }
        let (code, comment) = line.split_once('#')?;
        let mnemonic_end = code.len() - code.trim_start().split_once(' ')?.1.len();
        Some([&code[..mnemonic_end], "{{.*#+}}", comment.trim_start_matches('#')].concat())
    }
}

/// Lets 32-bit and 64-bit code share its checks where only the returns differ.
pub fn with_either_return(line: &str) -> String {
    const EITHER: &str = "ret{{[l|q]}}";
    line.replace("retl", EITHER).replace("retq", EITHER)
}
