//! Writes the checks of assembly and of analyses, which repeat the output line for line.

use rustc_hash::{FxHashMap, FxHashSet};

use super::options::Options;
use super::outputs::replace_all;
use super::style::Style;
use crate::Pattern;

/// Numbers that change from one build or run of a tool to the next, and so become variables.
struct Unstable {
    style: Style,
    /// What the variables' names start with.
    stem: &'static str,
    /// A number with its surroundings.
    context: &'static str,
    number: &'static str,
    /// What stands around the variable's name where it is defined, and where it is used.
    definition: [&'static str; 2],
    usage: [&'static str; 2],
}

const OPCODE: Unstable = Unstable {
    style: Style::Assembly,
    stem: "MCINST",
    context: r"(#|//)\s*<MCInst #\d+",
    number: r"\d+",
    definition: ["[[#", ":]]"],
    usage: ["[[#", "]]"],
};
const REGISTER: Unstable = Unstable { stem: "MCREG", context: r"(#|//)\s*<MCOperand Reg:\d+", ..OPCODE };
const GROUP_ADDRESS: Unstable = Unstable {
    style: Style::Analysis,
    stem: "GRP",
    context: r"0x[0-9a-f]+\)?:",
    number: "0x[0-9a-f]+",
    definition: ["[[", ":0x[0-9a-f]+]]"],
    usage: ["[[", "]]"],
};

/// The variables of one kind of unstable number.
struct Numbers {
    kind: Unstable,
    context: Pattern,
    number: Pattern,
    /// Counted from 1, in the order of their first appearance.
    indices: FxHashMap<String, usize>,
    /// Each prefix with each variable that it has defined.
    defined: FxHashSet<(String, usize)>,
}

impl Numbers {
    fn new(kind: Unstable) -> Self {
        let [context, number] =
            [kind.context, kind.number].map(|source| Pattern::new(source).expect("a valid pattern"));
        Self { kind, context, number, indices: Default::default(), defined: Default::default() }
    }

    fn generalise(&mut self, line: &str, prefix: &str) -> String {
        let mut variable = |number: &str| {
            let next = self.indices.len() + 1;
            let index = *self.indices.entry(number.into()).or_insert(next);
            let is_new = self.defined.insert((prefix.into(), index));
            let [open, close] = if is_new { self.kind.definition } else { self.kind.usage };
            format!("{open}{}{index}{close}", self.kind.stem)
        };
        replace_all(&self.context, line, |found| replace_all(&self.number, found, &mut variable))
    }
}

pub struct Verbatim {
    numbers: Vec<Numbers>,
}

impl Verbatim {
    pub fn new(style: Style) -> Self {
        let kinds = [OPCODE, REGISTER, GROUP_ADDRESS].into_iter().filter(|kind| kind.style == style);
        Self { numbers: kinds.map(Numbers::new).collect() }
    }

    /// `add_checks` in the scripts.
    pub fn checks(&mut self, name: &str, body: &[String], prefix: &str, options: &Options) -> Vec<String> {
        let is_assembly = options.style == Style::Assembly;
        if !is_assembly {
            // An address means nothing beyond its function.
            self.numbers.iter_mut().for_each(|numbers| numbers.defined.clear());
        }
        let label = if is_assembly { format!("{name}:") } else { format!("'{name}'") };
        let mut checks = vec![format!("; {prefix}-LABEL: {label}")];
        for (index, line) in body.iter().enumerate() {
            let line =
                self.numbers.iter_mut().fold(line.clone(), |line, kind| kind.generalise(&line, prefix));
            checks.push(match index {
                _ if line.is_empty() => format!("; {prefix}-EMPTY:"),
                _ if options.leaves_gaps() => format!("; {prefix}:  {line}"),
                0 if is_assembly => format!("; {prefix}:       {line}"),
                _ => format!("; {prefix}-NEXT:  {line}"),
            });
        }
        checks.extend((!is_assembly && !body.is_empty()).then(|| ";".into()));
        checks
    }
}
