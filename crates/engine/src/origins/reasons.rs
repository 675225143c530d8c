//! Why a line is there, why one is gone, and what each of the expander's rules is for.

use irpad_ir::{Op, Origin, Value};
use irpad_passes::{DEFAULT_PASS, PRE_ISEL_LOWERING, rule};

use super::compare::Comparison;
use super::history::History;
use super::tokens::annotations;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reason {
    /// With the pass that is to blame, if that is known.
    Present(&'static str, Option<usize>),
    Removed(&'static str, usize),
}

impl Reason {
    pub fn text(self, history: &History) -> String {
        let name = |pass: usize| history.passes[pass].name();
        match self {
            Self::Present(why, Some(pass)) if history.passes.len() > 1 => format!("{why} ({})", name(pass)),
            Self::Present(why, _) => why.into(),
            Self::Removed("", pass) => format!("removed by {}", name(pass)),
            Self::Removed(why, pass) => format!("removed by {}: {why}", name(pass)),
        }
    }
}

/// All that can be said without origins. It indexes [`LIKENESSES`].
#[derive(Clone, Copy)]
pub enum Likeness {
    Same,
    Changed,
    Moved,
    NoneInBefore,
    NoneInAfter,
}

pub const LIKENESSES: [&str; 5] = ["", "changed", "moved", "no match in Before", "no match in After"];

pub fn likeness(comparison: &Comparison, index: usize) -> Likeness {
    match comparison.source[index] {
        _ if !comparison.changed[index] => Likeness::Same,
        Some(old) if comparison.has_same_words(old, index) => Likeness::Moved,
        Some(_) => Likeness::Changed,
        None => Likeness::NoneInBefore,
    }
}

/// Absent for a line of After that is as the text had it.
pub fn of_line(comparison: &Comparison, history: &History, index: usize) -> Option<Reason> {
    let (line, is_changed) = (&comparison.new.lines[index], comparison.changed[index]);
    let Some(value) = line.value() else {
        return is_changed.then(|| Reason::Present(of_annotation(line.text), None));
    };
    let origin = value.as_inst().map(|inst| history.output.origin(inst));
    let (made, edited) =
        (history.made.get(&value).copied(), history.edited.get(&value).filter(|_| is_changed));
    Some(match (origin, made, edited) {
        (_, None, Some(&(pass, what))) => Reason::Present(what, Some(pass)),
        (Some(Origin::Made { rule, .. }), Some(_), _) => Reason::Present(rule, made),
        (_, Some(_), _) if value.as_block().is_some() => Reason::Present("new block", made),
        (_, Some(_), _) => Reason::Present("declared for a new call", made),
        _ if is_changed => Reason::Present(of_other_change(comparison, index, value), None),
        (Some(Origin::Made { .. }), ..) => Reason::Present("upgraded from an older form", None),
        _ => return None,
    })
}

fn of_annotation(line: &str) -> &'static str {
    match line.trim_start().as_bytes().first() {
        Some(b'#') => "debug record that follows the change",
        Some(b'!') => "metadata for changed instructions",
        Some(b'a' | b';') => "attributes for a new declaration or call",
        _ => "needed by the new code",
    }
}

/// For a value whose operands, name and block are as they were.
fn of_other_change(comparison: &Comparison, index: usize, value: Value) -> &'static str {
    let Some(old) = comparison.kept[index] else { return "moved" };
    let count =
        |line: &str| annotations(line).iter().map(|range| line[range.clone()].split(' ').count()).sum();
    let counts: [usize; 2] = [comparison.old.lines[old].text, comparison.new.lines[index].text].map(count);
    match value {
        Value::Block(_) => "predecessors changed",
        _ if counts[0] < counts[1] => "metadata or attributes added",
        _ if counts[0] > counts[1] => "metadata or attributes dropped",
        _ => "names or metadata changed",
    }
}

/// For a value of the input, of which nothing is left.
pub fn of_removal(history: &History, value: Value) -> Option<Reason> {
    let &pass = history.removed.get(&value)?;
    let op = value.as_inst().map(|inst| &history.input[inst].op);
    let why = match (history.passes[pass].stage.pass.name, op) {
        ("dce", _) => "unused, and without effect",
        ("adce", _) => "no effect depends on it",
        ("mem2reg", Some(Op::Alloca { .. })) => "the slot is now an SSA value",
        ("mem2reg", Some(Op::Load { .. })) => "its users take the stored value",
        ("mem2reg", Some(Op::Store { .. })) => "the value goes straight to its users",
        ("mem2reg", _) => "its slot is gone",
        (DEFAULT_PASS | PRE_ISEL_LOWERING, _) => "folded to a known value",
        (name, None) if name.starts_with("predicate") && value.as_block().is_some() => "blocks are merged",
        (name, Some(Op::Br | Op::Switch)) if name.starts_with("predicate") => "blocks are merged",
        (name, _) if name.starts_with("predicate") => "the new code does without it",
        ("expand-overflow", Some(Op::ExtractValue(_))) => "its users take the new value",
        ("structurizecfg" | "structurizecfg<skip-uniform-regions>", _) => "the new order does without it",
        _ => "",
    };
    Some(Reason::Removed(why, pass))
}

/// A sentence on a rule of the expander.
pub fn of_rule(name: &str) -> &'static str {
    match name {
        rule::LENGTH_TO_MASK => "Plain IR has no EVL, so a mask marks the lanes whose index is below it.",
        rule::JOIN_MASKS => "A lane is enabled only if it is below the EVL and its bit of the mask is set.",
        rule::FULL_LENGTH => {
            "The EVL no longer matters to the result, so the call gets the full number of lanes."
        }
        rule::UNPREDICATED => "Disabled lanes can do no harm here, so the plain operation runs on all lanes.",
        rule::SAFE_DIVISOR => "A disabled lane may hold a zero divisor, so it divides by one instead.",
        rule::SAFE_DIVIDEND => "In i1 even a division by one can overflow, so disabled lanes divide zero.",
        rule::SAFE_OPERAND => "Strict code may read the exception flags, so disabled lanes compute on ones.",
        rule::NEUTRAL_ELEMENT => "Disabled lanes get a value that leaves the reduction's result as it is.",
        rule::REDUCTION => "A plain reduction takes all lanes, and the start value joins in.",
        rule::MEMORY => {
            "Disabled lanes must not touch memory, so the access keeps a mask unless all are enabled."
        }
        rule::STRIDE => "Lane i lies at the base plus i strides, which makes this a gather or a scatter.",
        rule::FIRST_LANE => "The load may stop after any lane, and only the first is sure to be readable.",
        rule::COUNT => {
            "Each enabled lane that is set offers its index, the others offer the EVL, and the least wins."
        }
        rule::PERMUTE => "Where a lane goes depends on the EVL, which no constant shuffle can express.",
        _ => "",
    }
}
