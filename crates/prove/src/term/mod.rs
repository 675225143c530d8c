//! Formulas over booleans, bit vectors and floats.
//!
//! Equal terms are one node, and each is simplified as it is made. What Before and After compute alike is thus one
//! term, and never reaches the solver.

mod build;
mod text;

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use irpad_ir::{BinaryOp, Int};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use self::text::{Answer, Question};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bool,
    Bits(u32),
    /// With the widths of the exponent and of the significand.
    Float(u32, u32),
}

/// What a variable stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// Part of the surroundings, which both functions share.
    Input,
    /// One reading of an `undef`. Each use of a value gets new ones.
    Reading,
    /// Made once, where the IR allows several results.
    Choice(Choice),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Choice {
    Freeze,
    NanBits,
    ZeroSign,
    Rewrite,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

#[derive(Clone, Copy)]
pub struct Variable<'t> {
    pub role: Role,
    pub side: Side,
    /// One value that it may have, without readings in it.
    pub usual: Term<'t>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Op {
    Bool(bool),
    Int(Int),
    /// An index into [`Terms::variables`].
    Variable(u32),
    Not,
    And,
    Or,
    Ite,
    Equal,
    /// With whether it is signed.
    Less(bool),
    Binary(BinaryOp),
    /// From this bit up.
    Extract(u32),
    Concat,
    SignExtend,
    /// A function of SMT-LIB's.
    Builtin(Rc<str>),
    /// A function about which nothing is known.
    Unknown(Rc<str>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Node {
    op: Op,
    operands: SmallVec<[u32; 3]>,
    sort: Sort,
}

/// Bits that say which variables a term has in it.
const READINGS: u8 = 1;
const CHOICES: u8 = 2;

/// Owns the terms. An operand's number is below that of its user.
#[derive(Default)]
pub struct Terms {
    nodes: RefCell<indexmap::IndexMap<Node, u8, FxBuildHasher>>,
    variables: RefCell<Vec<(Role, Side, u32)>>,
}

#[derive(Clone, Copy)]
pub struct Term<'t> {
    id: u32,
    pub terms: &'t Terms,
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Term<'_> {}

impl Hash for Term<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

pub type Substitution<'t> = FxHashMap<Term<'t>, Term<'t>>;

impl Terms {
    pub fn count(&self) -> usize {
        self.nodes.borrow().len()
    }

    fn get(&self, id: u32) -> Term<'_> {
        Term { id, terms: self }
    }

    fn intern(&self, op: Op, operands: &[Term], sort: Sort) -> Term<'_> {
        let own = match op {
            Op::Variable(index) => match self.variables.borrow()[index as usize].0 {
                Role::Input => 0,
                Role::Reading => READINGS,
                Role::Choice(_) => CHOICES,
            },
            _ => 0,
        };
        let contents = operands.iter().fold(own, |all, operand| all | operand.contents());
        let node = Node { op, operands: operands.iter().map(|operand| operand.id).collect(), sort };
        self.get(self.nodes.borrow_mut().insert_full(node, contents).0 as u32)
    }

    pub fn bool(&self, value: bool) -> Term<'_> {
        self.intern(Op::Bool(value), &[], Sort::Bool)
    }

    pub fn constant(&self, value: Int) -> Term<'_> {
        let sort = Sort::Bits(value.bits());
        self.intern(Op::Int(value), &[], sort)
    }

    pub fn int(&self, bits: u32, value: u64) -> Term<'_> {
        self.constant(Int::new(bits, value))
    }

    pub fn variable(&self, Variable { role, side, usual }: Variable) -> Term<'_> {
        let index = self.variables.borrow().len() as u32;
        self.variables.borrow_mut().push((role, side, usual.id));
        self.intern(Op::Variable(index), &[], usual.sort())
    }

    pub fn input(&self, sort: Sort) -> Term<'_> {
        let usual = if let Sort::Bits(bits) = sort { self.int(bits, 0) } else { self.bool(false) };
        self.variable(Variable { role: Role::Input, side: Side::Before, usual })
    }

    pub fn builtin(&self, name: &str, operands: &[Term], sort: Sort) -> Term<'_> {
        self.intern(Op::Builtin(name.into()), operands, sort)
    }

    /// Functions are the same if their names and sorts are.
    pub fn unknown(&self, name: &str, operands: &[Term], sort: Sort) -> Term<'_> {
        self.intern(Op::Unknown(name.into()), operands, sort)
    }

    pub fn all<'t>(&'t self, conditions: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        conditions.into_iter().fold(self.bool(true), |all, one| all & one)
    }

    pub fn any<'t>(&'t self, conditions: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        conditions.into_iter().fold(self.bool(false), |any, one| any | one)
    }

    /// The terms in `roots` that pass `test`, operands first. It does not look inside one that fails.
    fn within<'t>(&'t self, roots: &[Term<'t>], test: impl Fn(Term) -> bool) -> Vec<Term<'t>> {
        let (mut pending, mut seen, mut found) = (roots.to_vec(), FxHashSet::default(), Vec::new());
        while let Some(term) = pending.pop() {
            if test(term) && seen.insert(term) {
                found.push(term);
                pending.extend(term.operands());
            }
        }
        found.sort_unstable_by_key(|term| term.id);
        found
    }

    /// The readings and choices in `roots`, the oldest first.
    pub fn open_variables<'t>(&'t self, roots: &[Term<'t>]) -> Vec<(Term<'t>, Variable<'t>)> {
        let open = self.within(roots, |term| term.contents() != 0);
        open.into_iter().filter_map(|term| Some((term, term.as_variable()?))).collect()
    }

    /// The uses in `roots` of the unknown function of this name, each with its operands.
    pub fn applications<'t>(&'t self, roots: &[Term<'t>], name: &str) -> Vec<(Term<'t>, Vec<Term<'t>>)> {
        let is_wanted = |term: &Term| matches!(term.op(), Op::Unknown(own) if *own == *name);
        let all = self.within(roots, |_| true).into_iter();
        all.filter(is_wanted).map(|term| (term, term.operands().to_vec())).collect()
    }

    fn rewrite<'t>(
        &'t self,
        roots: &[Term<'t>],
        contents: u8,
        mut replace: impl FnMut(Term<'t>) -> Option<Term<'t>>,
    ) -> Vec<Term<'t>> {
        let mut changed = Substitution::default();
        for term in self.within(roots, |term| contents == 0 || term.contents() & contents != 0) {
            let old = term.operands();
            let new: SmallVec<[_; 3]> =
                old.iter().map(|operand| *changed.get(operand).unwrap_or(operand)).collect();
            changed.extend(
                replace(term)
                    .or_else(|| (new != old).then(|| term.with_operands(&new)))
                    .map(|new| (term, new)),
            );
        }
        roots.iter().map(|root| *changed.get(root).unwrap_or(root)).collect()
    }

    /// Replaces each reading, the oldest first.
    pub fn map_readings<'t>(
        &'t self,
        roots: &[Term<'t>],
        mut replace: impl FnMut(Variable<'t>) -> Term<'t>,
    ) -> Vec<Term<'t>> {
        self.rewrite(roots, READINGS, |term| term.as_variable().map(&mut replace))
    }
}

impl<'t> Term<'t> {
    fn node<T>(self, read: impl FnOnce(&Node) -> T) -> T {
        read(self.terms.nodes.borrow().get_index(self.id as usize).expect("a term of this store").0)
    }

    fn op(self) -> Op {
        self.node(|node| node.op.clone())
    }

    fn operands(self) -> SmallVec<[Self; 3]> {
        self.node(|node| node.operands.iter().map(|&id| self.terms.get(id)).collect())
    }

    /// The operands, if it is of this kind.
    fn parts<const N: usize>(self, op: &Op) -> Option<[Self; N]> {
        self.node(|node| {
            (node.op == *op).then(|| std::array::from_fn(|at| self.terms.get(node.operands[at])))
        })
    }

    fn contents(self) -> u8 {
        self.terms.nodes.borrow()[self.id as usize]
    }

    pub fn sort(self) -> Sort {
        self.node(|node| node.sort)
    }

    pub fn width(self) -> u32 {
        if let Sort::Bits(bits) = self.sort() { bits } else { unreachable!("only bit vectors have a width") }
    }

    pub fn as_bool(self) -> Option<bool> {
        self.node(|node| if let Op::Bool(value) = node.op { Some(value) } else { None })
    }

    pub fn is_false(self) -> bool {
        self.as_bool() == Some(false)
    }

    pub fn is_true(self) -> bool {
        self.as_bool() == Some(true)
    }

    pub fn as_int(self) -> Option<Int> {
        self.node(|node| if let Op::Int(value) = &node.op { Some(value.clone()) } else { None })
    }

    pub fn as_u64(self) -> Option<u64> {
        self.as_int()?.to_u64()
    }

    pub fn as_ite(self) -> Option<[Self; 3]> {
        self.parts(&Op::Ite)
    }

    pub fn as_builtin(self, name: &str) -> Option<Self> {
        self.node(|node| {
            matches!(&node.op, Op::Builtin(own) if **own == *name).then(|| self.terms.get(node.operands[0]))
        })
    }

    pub fn as_binary(self, op: BinaryOp) -> Option<[Self; 2]> {
        self.parts(&Op::Binary(op))
    }

    pub fn as_variable(self) -> Option<Variable<'t>> {
        let index = self.node(|node| if let Op::Variable(index) = node.op { Some(index) } else { None })?;
        let (role, side, usual) = self.terms.variables.borrow()[index as usize];
        Some(Variable { role, side, usual: self.terms.get(usual) })
    }

    pub fn has_readings(self) -> bool {
        self.contents() & READINGS != 0
    }

    /// With each reading at its usual value.
    pub fn usual(self) -> Self {
        if self.has_readings() { self.terms.map_readings(&[self], |reading| reading.usual)[0] } else { self }
    }

    pub fn substitute(self, values: &Substitution<'t>) -> Self {
        // Terms without readings or choices need a visit only if a key is such a term.
        let masks = || values.keys().map(|key| key.contents());
        let contents =
            if masks().any(|mask| mask == 0) { 0 } else { masks().fold(0, |all, mask| all | mask) };
        if values.is_empty() {
            self
        } else {
            self.terms.rewrite(&[self], contents, |term| values.get(&term).copied())[0]
        }
    }

    /// Applies `leaf` to each term that a nest of conditionals can give.
    pub fn by_cases(self, leaf: impl Fn(Self) -> Self) -> Self {
        fn visit<'t>(
            term: Term<'t>,
            leaf: &dyn Fn(Term<'t>) -> Term<'t>,
            done: &mut Substitution<'t>,
        ) -> Term<'t> {
            if let Some(&result) = done.get(&term) {
                return result;
            }
            let result = match term.as_ite() {
                Some([condition, a, b]) => condition.ite(visit(a, leaf, done), visit(b, leaf, done)),
                None => leaf(term),
            };
            done.insert(term, result);
            result
        }
        visit(self, &leaf, &mut Substitution::default())
    }

    /// Guesses values for variables that would make this term equal to `goal`.
    pub fn aim_at(self, goal: Self, guess: &mut dyn FnMut(Self, Self)) {
        let (mut pending, mut seen) = (vec![(self, goal)], FxHashSet::default());
        while let Some((term, goal)) = pending.pop() {
            if term.contents() == 0 || !seen.insert(term) {
                continue;
            }
            match (term.op(), &term.operands()[..]) {
                (Op::Variable(_), _) => guess(term, goal),
                (Op::Ite, &[_, a, b]) => pending.extend([(b, goal), (a, goal)]),
                (Op::Concat, &[high, low]) => {
                    pending.extend([
                        (high, goal.extract(low.width(), high.width())),
                        (low, goal.extract(0, low.width())),
                    ]);
                }
                (Op::Extract(low), &[whole]) => {
                    let placed =
                        goal.resize(whole.width(), false).binary(BinaryOp::Shl, whole.number(low.into()));
                    pending.push((whole, placed));
                }
                (Op::SignExtend, &[narrow]) => pending.push((narrow, goal.extract(0, narrow.width()))),
                (Op::Binary(op), &[a, b]) => {
                    let (open, other) = if b.contents() == 0 { (a, b) } else { (b, a) };
                    pending.extend(match op {
                        BinaryOp::Xor => Some((open, goal ^ other)),
                        BinaryOp::Add => Some((open, goal - other)),
                        BinaryOp::Sub => Some((open, if open == a { goal + other } else { other - goal })),
                        BinaryOp::And | BinaryOp::Or => Some((open, goal)),
                        _ => None,
                    });
                }
                _ => {}
            }
        }
    }
}
