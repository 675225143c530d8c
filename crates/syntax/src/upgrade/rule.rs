//! A row in a table of old intrinsics.

use irpad_ir::{CastOp, TypeId, Types, Value};

use super::site::Site;

/// Builds what replaces one call. `None` means that the call does not fit the old intrinsic.
pub type Rewrite = fn(&mut Site) -> Option<Value>;

/// Names leave out `llvm.`, and those in `names` also the table's target.
pub struct Rule {
    /// See [`super::pattern::captures`].
    pub names: &'static str,
    pub is_old: fn(&Declaration) -> bool,
    /// A template, in which `$0` is the old name. Where it spells several names, the one that fits is meant.
    pub successor: &'static str,
    /// Present if the successor is declared even where nothing calls it: where in the old signature its
    /// overload types are. The result is at 0, the first parameter at 1.
    pub overloads: Option<&'static [usize]>,
    /// Absent if calls only change their callee.
    pub rewrite: Option<Rewrite>,
}

/// What a rule may ask of a function whose name it matches.
pub struct Declaration<'a> {
    pub types: &'a Types,
    pub ret: TypeId,
    pub params: &'a [TypeId],
    /// Whether today's LLVM has an intrinsic of this name and signature.
    pub is_valid: bool,
}

/// Only the name has changed.
pub const fn renamed(names: &'static str, successor: &'static str, overloads: &'static [usize]) -> Rule {
    Rule { names, is_old: |old| !old.is_valid, successor, overloads: Some(overloads), rewrite: None }
}

/// There is a successor, which is called in another way.
pub const fn adapted(
    names: &'static str,
    successor: &'static str,
    overloads: &'static [usize],
    rewrite: Rewrite,
) -> Rule {
    Rule { rewrite: Some(rewrite), ..renamed(names, successor, overloads) }
}

/// Each call becomes ordinary IR, and the declaration goes without a trace.
pub const fn expanded(names: &'static str, rewrite: Rewrite) -> Rule {
    expanded_to(names, "", rewrite)
}

/// The same, where that IR calls `successor`.
pub const fn expanded_to(names: &'static str, successor: &'static str, rewrite: Rewrite) -> Rule {
    Rule { overloads: None, ..adapted(names, successor, &[], rewrite) }
}

impl Rule {
    /// Otherwise a rule applies to any declaration that is not valid today.
    pub const fn when(self, is_old: fn(&Declaration) -> bool) -> Self {
        Self { is_old, ..self }
    }

    pub const fn always(self) -> Self {
        self.when(|_| true)
    }
}

/// The commonest rewrite: the old arguments go to the successor, converted to its types, with zero for any
/// that it has gained.
pub fn convert(site: &mut Site) -> Option<Value> {
    let result = site.call_successor(&site.args(..)?)?;
    site.coerce(result, site.ty, CastOp::SExt)
}

/// Calls the successor with the arguments as they are.
pub fn forward(site: &mut Site) -> Option<Value> {
    site.call(site.successor, site.ty, &site.args(..)?)
}
