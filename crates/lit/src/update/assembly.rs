//! Cuts what `llc` prints into functions, as `UpdateTestChecks/asm.py` does.

use super::options::Options;
use super::outputs::{Function, filtered};
use super::values::is_number;
use super::variables::{escape_braces, escape_brackets};
use super::x86::Scrubber;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    X86,
    AArch64,
    RiscV,
    Amdgpu,
}

/// By the start of a triple, or of a `-march`.
const TARGETS: [(&str, Target); 10] = [
    ("x86", Target::X86),
    ("i386", Target::X86),
    ("i486", Target::X86),
    ("i586", Target::X86),
    ("i686", Target::X86),
    ("aarch64", Target::AArch64),
    ("arm64", Target::AArch64),
    ("riscv", Target::RiscV),
    ("amdgcn", Target::Amdgpu),
    ("r600", Target::Amdgpu),
];

pub fn has_function(output: &str) -> bool {
    let lines = Vec::from_iter(output.lines());
    (0..lines.len()).any(|at| function_name(&lines, at).is_some())
}

pub fn functions(output: &str, target: Target, options: &Options) -> Vec<(String, Function)> {
    let scrubber = (target == Target::X86).then(|| Scrubber::new(options.x86));
    let lines = Vec::from_iter(output.lines());
    let (mut found, mut at) = (Vec::new(), 0);
    while at < lines.len() {
        let name = function_name(&lines, at);
        at += 1;
        let Some(name) = name else { continue };
        let Some(end) = (at..lines.len()).find(|&end| target.ends_function(&lines[end..])) else { break };
        let Some(body) = target.body(&lines[std::mem::replace(&mut at, end)..end]) else { continue };
        let mut body = filtered(body.iter().map(|&line| line.into()).collect(), options, None);
        if name.starts_with("stress") {
            // The script checks only how a stress test ends.
            body.drain(..body.len().saturating_sub(1));
        }
        let tidied = body.iter().map(|line| tidy(line));
        let scrubbed = tidied.map(|line| if let Some(x86) = &scrubber { x86.scrub(line) } else { line });
        found.push((name.to_owned(), Function::of_body(scrubbed.collect())));
    }
    found
}

/// If that line is a function's label: `f: # @f`, with whichever mark starts the target's comments.
fn function_name<'a>(lines: &[&'a str], at: usize) -> Option<&'a str> {
    let (label, comment) = lines[at].split_once(':')?;
    let comment = comment.trim_start_matches([' ', '\t', '#', '/', ';']);
    let name = match comment.strip_prefix('@').or(comment.strip_prefix("-- Begin function ")) {
        Some(name) => name.trim_end_matches(" Function").trim_end_matches(" Tail Call").trim_matches('"'),
        // An AMDGPU function may have no comment, but follows its `.type`.
        None if comment.is_empty() => {
            let declared = lines[at.checked_sub(1)?].trim_start().strip_prefix(".type")?;
            declared.trim_start().strip_suffix(",@function")?
        }
        None => return None,
    };
    (label == name || label.strip_prefix('_') == Some(name)).then_some(name)
}

impl Target {
    pub fn of_triple(triple: &str) -> Result<Self, String> {
        let known = TARGETS.iter().find(|(start, _)| triple.starts_with(start)).map(|&(_, target)| target);
        known.ok_or_else(|| {
            format!("irpad writes checks for x86, AArch64, RISC-V and AMDGPU, not for '{triple}'")
        })
    }

    /// Whether the function's body stops before these lines.
    fn ends_function(self, lines: &[&str]) -> bool {
        let line = lines[0].trim();
        let is_end_label =
            line.strip_prefix(".Lfunc_end").and_then(|rest| rest.strip_suffix(':')).is_some_and(is_number);
        let is_end_comment = line.trim_start_matches(['#', '/', ';']) == " -- End function";
        let starts = |directives: &[&str]| directives.iter().any(|directive| line.starts_with(directive));
        match self {
            Self::X86 => {
                let next = lines.get(1).map_or("", |next| next.trim_start());
                (line.ends_with(':') && next.starts_with(".size"))
                    || starts(&[".cfi_endproc", ".globl", ".comm", ".section", ".subsection"])
                    || is_end_comment
            }
            Self::AArch64 | Self::RiscV => is_end_label || is_end_comment,
            Self::Amdgpu => is_end_label || starts(&[".section"]),
        }
    }

    /// The lines between a function's label and its end that are checked. None if the label is one of data.
    fn body<'a, 'b>(self, mut lines: &'b [&'a str]) -> Option<&'b [&'a str]> {
        match self {
            // These start at the comment that names the first block.
            Self::X86 | Self::RiscV => {
                let is_comment = |line: &&str| line.starts_with("# ") || line.starts_with("## ");
                lines = &lines[lines.iter().position(is_comment)?..];
            }
            Self::AArch64 => {
                if let [first, rest @ ..] = lines
                    && first.trim() == ".cfi_startproc"
                {
                    lines = rest;
                }
                // On Darwin, this comes before the end.
                if let [rest @ .., last] = lines
                    && last.trim() == ".cfi_endproc"
                {
                    lines = rest;
                }
            }
            Self::Amdgpu => {}
        }
        Some(&lines[..=lines.iter().rposition(|line| !line.trim().is_empty())?])
    }
}

/// Makes each run of spaces one. As in the script, a line's first character is no part of a run.
fn tidy(line: &str) -> String {
    let line = line.trim_end();
    let (first, rest) = line.split_at(line.ceil_char_boundary(1));
    let mut result = first.replace('\t', "  ");
    result.extend(rest.starts_with([' ', '\t']).then_some(' '));
    result += &Vec::from_iter(rest.split([' ', '\t']).filter(|word| !word.is_empty())).join(" ");
    escape_brackets(&escape_braces(&result))
}
