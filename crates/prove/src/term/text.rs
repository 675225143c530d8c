//! Questions in SMT-LIB, and the solver's answers.

use std::fmt::{self, Write};

use irpad_ir::{BinaryOp, Int};
use num_bigint::BigInt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Op, Sort, Term};
use crate::Solver;

/// Turns floats and unknown functions into bits first, which Z3 does not do by itself, and is many times faster.
const BITS_FIRST: &str =
    "(check-sat-using (then simplify propagate-values solve-eqs fpa2bv simplify ackermannize_bv qfbv))\n";
const DEFAULT_METHOD: &str = "(check-sat)\n";
/// Z3 takes about so many times longer for one unit of its resource limit where there is a quantifier.
const QUANTIFIER_COST: u64 = 8;

/// Whether some values make a formula true.
pub struct Question<'t> {
    pub formula: Term<'t>,
    /// Variables, and a second formula that must hold for all their values.
    pub for_all: Option<(Vec<Term<'t>>, Term<'t>)>,
    /// The terms whose values are wanted.
    pub probes: Vec<Term<'t>>,
}

pub enum Answer<'t> {
    No,
    /// With the value of each probe. A condition's is an `i1`.
    Yes(FxHashMap<Term<'t>, Int>),
    OutOfBudget,
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool => write!(f, "Bool"),
            Self::Bits(bits) => write!(f, "(_ BitVec {bits})"),
            Self::Float(exponent, significand) => write!(f, "(_ FloatingPoint {exponent} {significand})"),
        }
    }
}

/// How a term is referred to.
impl fmt::Display for Term<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.op() {
            Op::Bool(value) => write!(f, "{value}"),
            Op::Int(value) => write!(f, "(_ bv{} {})", value.unsigned(), value.bits()),
            _ => write!(f, "t{}", self.id),
        }
    }
}

impl Term<'_> {
    /// The name of its function. Absent for a constant or a variable.
    fn head(self) -> Option<String> {
        use BinaryOp::*;
        Some(match self.op() {
            Op::Bool(_) | Op::Int(_) | Op::Variable(_) => return None,
            Op::Not => "not".into(),
            Op::And => "and".into(),
            Op::Or => "or".into(),
            Op::Ite => "ite".into(),
            Op::Equal => "=".into(),
            Op::Less(signed) => if signed { "bvslt" } else { "bvult" }.into(),
            Op::Binary(FAdd | FSub | FMul | FDiv | FRem) => unreachable!("float operations are builtins"),
            Op::Binary(op) => format!("bv{}", op.keyword()),
            Op::Extract(low) => format!("(_ extract {} {low})", low + self.width() - 1),
            Op::Concat => "concat".into(),
            Op::SignExtend => format!("(_ sign_extend {})", self.width() - self.operands()[0].width()),
            Op::Builtin(name) => name.to_string(),
            Op::Unknown(name) => {
                let widths = self.operands().into_iter().chain([self]).map(|term| match term.sort() {
                    Sort::Bits(bits) => format!(".{bits}"),
                    _ => ".b".into(),
                });
                format!("|{name}{}|", widths.collect::<String>())
            }
        })
    }

    fn definition(self) -> Option<String> {
        let operands: String = self.operands().iter().map(|operand| format!(" {operand}")).collect();
        Some(format!("({}{operands})", self.head()?))
    }
}

impl<'t> Question<'t> {
    pub fn new(formula: Term<'t>) -> Self {
        Self { formula, for_all: None, probes: Vec::new() }
    }

    pub fn ask(&self, solver: &mut dyn Solver, effort: u64) -> Result<Answer<'t>, String> {
        let mut attempt = |method, effort| self.read_answer(&solver.answer(&self.script(method, effort))?);
        if self.formula.is_false() {
            return Ok(Answer::No);
        } else if self.for_all.is_some() {
            return attempt(DEFAULT_METHOD, effort.div_ceil(QUANTIFIER_COST));
        }
        let is_float = |term: &Term| matches!(term.sort(), Sort::Float(..));
        let has_floats = || self.formula.terms.within(&[self.formula], |_| true).iter().any(is_float);
        match attempt(BITS_FIRST, effort)? {
            // On integers each of the two methods settles some that the other does not.
            Answer::OutOfBudget if self.probes.is_empty() && !has_floats() => {
                attempt(DEFAULT_METHOD, effort.div_ceil(2))
            }
            answer => Ok(answer),
        }
    }

    /// A whole script. `effort` is Z3's resource limit, which does not depend on the speed of the computer.
    fn script(&self, method: &str, effort: u64) -> String {
        let terms = self.formula.terms;
        let (bound, body) = self.for_all.clone().unwrap_or((Vec::new(), terms.bool(true)));
        let mut text = format!("(set-option :rlimit {effort})\n");
        let mut declared = FxHashSet::default();
        for term in terms.within(&[&[self.formula, body], &self.probes[..]].concat(), |_| true) {
            _ = match (term.op(), term.head()) {
                (Op::Variable(_), _) => writeln!(text, "(declare-const {term} {})", term.sort()),
                (Op::Unknown(_), Some(name)) if declared.insert(name.clone()) => {
                    let sorts: Vec<_> =
                        term.operands().iter().map(|operand| operand.sort().to_string()).collect();
                    writeln!(text, "(declare-fun {name} ({}) {})", sorts.join(" "), term.sort())
                }
                _ => Ok(()),
            };
        }
        _ = writeln!(text, "(assert {})", with_definitions(&[self.formula], self.formula));
        if !bound.is_empty() {
            let variables: String =
                bound.iter().map(|variable| format!("({variable} {})", variable.sort())).collect();
            _ = writeln!(text, "(assert (forall ({variables}) {}))", with_definitions(&[body], body));
        } else if !body.is_true() {
            _ = writeln!(text, "(assert {})", with_definitions(&[body], body));
        }
        text += method;
        // One value, with the bits of all the probes, is the least to write and to read.
        let probes: Vec<_> = self.probes.iter().map(|&probe| bits_of(probe)).collect();
        if !probes.is_empty() {
            let all: String = probes.iter().map(|probe| format!(" {probe}")).collect();
            _ = writeln!(
                text,
                "(eval {} :completion true)",
                with_definitions(&probes, format!("(concat #b1{all})"))
            );
        }
        text
    }

    fn read_answer(&self, text: &str) -> Result<Answer<'t>, String> {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = lines.next().unwrap_or("nothing");
        let unexpected =
            |line: &str| format!("the solver answered {}", line.chars().take(200).collect::<String>());
        match first {
            "unsat" => return Ok(Answer::No),
            "unknown" | "timeout" => return Ok(Answer::OutOfBudget),
            _ if first.contains("resource limit") || first.contains("out of memory") => {
                return Ok(Answer::OutOfBudget);
            }
            "sat" if self.probes.is_empty() => return Ok(Answer::Yes(FxHashMap::default())),
            "sat" => {}
            _ => return Err(unexpected(first)),
        }
        let value = lines.next().unwrap_or("no values");
        let number = |prefix, radix| BigInt::parse_bytes(value.strip_prefix(prefix)?.as_bytes(), radix);
        let Some(mut bits) = number("#x", 16).or_else(|| number("#b", 2)) else {
            return if value.contains("resource limit") {
                Ok(Answer::OutOfBudget)
            } else {
                Err(unexpected(value))
            };
        };
        let take = |&probe: &Term<'t>| {
            let value = Int::from_big(bits_of(probe).width(), &bits);
            bits >>= value.bits();
            (probe, value)
        };
        Ok(Answer::Yes(self.probes.iter().rev().map(take).collect()))
    }
}

fn bits_of(probe: Term) -> Term {
    if probe.sort() == Sort::Bool { probe.to_bit() } else { probe }
}

/// `body`, inside a `let` for each term in `roots`.
fn with_definitions(roots: &[Term], body: impl fmt::Display) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    for term in roots[0].terms.within(roots, |_| true) {
        if let Some(definition) = term.definition() {
            _ = writeln!(text, "(let (({term} {definition}))");
            depth += 1;
        }
    }
    format!("{text}{body}{}", ")".repeat(depth))
}
