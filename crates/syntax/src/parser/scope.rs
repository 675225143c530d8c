//! Finding values by name or number, before their definitions too.

use irpad_ir::{BlockId, Global, GlobalId, GlobalKind, TypeId, Value, Variable};
use irpad_source::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Id, Parser, Result, suggest};

/// What the parser knows of a module's globals or a function's locals. Names are in the module's own tables.
#[derive(Default)]
pub struct Scope {
    numbered: FxHashMap<u32, Value>,
    next_number: u32,
    /// Stand-ins for what is used but not yet defined, each with its first use.
    pub ahead: FxHashMap<Id, (Value, Span)>,
    /// What has an error in its definition. Its uses are not errors too.
    broken: FxHashSet<Id>,
}

impl Scope {
    pub fn next_id(&self) -> Id {
        Id::Number(self.next_number)
    }

    pub fn number(&mut self, number: u32, value: Value) {
        self.numbered.insert(number, value);
        self.next_number = number.saturating_add(1);
    }

    pub fn is_broken(&self, id: Id) -> bool {
        self.broken.contains(&id)
    }

    pub fn mark_broken(&mut self, id: Id) {
        self.broken.insert(id);
    }
}

/// Longer local names would be cut short in LLVM.
const MAX_LOCAL_NAME: usize = 1024;

impl Parser<'_> {
    /// Numbers may skip, but not go back. `what` and `sigil` word the message.
    pub(super) fn check_number(&mut self, id: Id, span: Span, what: &str, sigil: &str) -> Result {
        let next = if sigil == "@" { self.globals.next_number } else { self.body.locals.next_number };
        if !matches!(id, Id::Number(number) if number < next) {
            return Ok(());
        }
        let error =
            Diagnostic::error(span, format!("{what} expected to be numbered '{sigil}{next}' or greater"));
        let note = "arguments, blocks and results without a name take numbers too, the entry block included";
        Err(self.report(if sigil == "@" { error } else { error.with_note(note) }))
    }

    pub(super) fn find_global(&self, id: Id) -> Option<GlobalId> {
        match id {
            Id::Name(name) => self.module.find_global(name),
            Id::Number(number) => self.globals.numbered.get(&number)?.as_global(),
        }
    }

    pub(super) fn find_local(&self, function: GlobalId, id: Id) -> Option<Value> {
        match id {
            Id::Name(name) => self.module.find_local(function, name),
            Id::Number(number) => self.body.locals.numbered.get(&number).copied(),
        }
    }

    /// Takes `@name`, which must have the type `ty`.
    pub(super) fn global_use(&mut self, ty: TypeId) -> Result<GlobalId> {
        let (span, id) = (self.token.span, self.id()?);
        self.require(
            self.module.types.is_pointer(ty),
            span,
            "global variable reference must have pointer type",
        )?;
        let (value, first_use) = match self.find_global(id) {
            Some(global) => (global.into(), None),
            None => {
                let stand_in =
                    || Global::new(GlobalKind::Variable(Variable::default()), ty, TypeId::I8, span);
                let entry = self.globals.ahead.entry(id);
                let (value, first) =
                    *entry.or_insert_with(|| (self.module.new_global(stand_in()).into(), span));
                (value, Some(first))
            }
        };
        self.check_type(value, ty, ('@', id), span, first_use)?;
        value.as_global().ok_or(super::Failed)
    }

    /// Takes `%name`, which must have the type `ty`.
    pub(super) fn local_use(&mut self, ty: TypeId) -> Result<Value> {
        let (span, id) = (self.token.span, self.id()?);
        let Some(function) = self.body.function else {
            return self.fail_at(span, "invalid use of function-local name");
        };
        let (value, first_use) = match self.find_local(function, id) {
            Some(value) => (value, None),
            None => {
                self.require(
                    self.module.types.is_first_class(ty),
                    span,
                    "invalid use of a non-first-class type",
                )?;
                let (value, first) = *self.body.locals.ahead.entry(id).or_insert_with(|| match ty {
                    TypeId::LABEL => (self.module.new_block(function, span).into(), span),
                    _ => (self.module.new_argument(function, 0, ty, span).into(), span),
                });
                (value, Some(first))
            }
        };
        self.check_type(value, ty, ('%', id), span, first_use)?;
        Ok(value)
    }

    #[inline]
    fn check_type(
        &mut self,
        value: Value,
        ty: TypeId,
        name: (char, Id),
        span: Span,
        first_use: Option<Span>,
    ) -> Result {
        let actual = self.module.type_of(value);
        if actual == ty {
            return Ok(());
        }
        let name = self.id_text(name.0, name.1);
        let [actual, expected] = [actual, ty].map(|ty| self.module.type_text(ty));
        let message = match ty {
            TypeId::LABEL => format!("'{name}' is not a basic block"),
            _ => format!("'{name}' defined with type '{actual}' but expected '{expected}'"),
        };
        let (place, note) = match first_use {
            Some(first) => (first, format!("'{name}' is first used here, as '{actual}'")),
            None => (self.module.span_of(value).unwrap_or(span), format!("'{name}' is defined here")),
        };
        Err(self.report(Diagnostic::error(span, message).with_note_at(place, note)))
    }

    /// Gives an argument, a block or an instruction its name or number. `taken` words the error if that is in use.
    pub(super) fn bind_local(&mut self, id: Id, value: Value, span: Span, taken: &str) -> Result {
        let name = match id {
            Id::Name(name) => name,
            Id::Number(number) => {
                self.body.locals.number(number, value);
                return Ok(());
            }
        };
        if self.module.names[name].len() > MAX_LOCAL_NAME {
            return self.fail_at(span, format!("name is too long which can result in name collisions: the limit is {MAX_LOCAL_NAME} bytes"));
        }
        self.module.claim_name(value, name).map_err(|holder| {
            let message = taken.replace("{}", &self.module.names.text(name));
            self.redefinition(span, message, holder)
        })
    }

    pub(super) fn redefinition(&mut self, span: Span, message: String, first: Value) -> super::Failed {
        let first = self.module.span_of(first).unwrap_or(span);
        self.report(Diagnostic::error(span, message).with_note_at(first, "the first definition is here"))
    }

    /// `id`, or the next number if there is none or it is `%""`.
    pub(super) fn id_or_next(&self, id: Option<Id>, scope: &Scope) -> Id {
        id.filter(|&id| !matches!(id, Id::Name(name) if self.module.names[name].is_empty()))
            .unwrap_or(scope.next_id())
    }

    /// A block of a function whose body is still to come.
    pub(super) fn block_ahead(&mut self, function: GlobalId, id: Id, span: Span) -> Option<BlockId> {
        let entry = self.addressed_blocks.entry(function).or_default().ahead.entry(id);
        entry.or_insert_with(|| (self.module.new_block(function, span).into(), span)).0.as_block()
    }

    /// Reports what `scope` used and never defined, and suggests among the values that are.
    pub(super) fn report_undefined(&mut self, scope: Scope, sigil: char, defined: &[Value]) {
        for (id, (stand_in, span)) in self.in_reporting_order(scope.ahead) {
            if scope.broken.contains(&id) || self.has_given_up() {
                continue;
            }
            let written = self.id_text(sigil, id);
            let error = Diagnostic::error(span, format!("use of undefined value '{written}'"));
            let alike =
                defined.iter().filter(|value| value.as_block().is_some() == stand_in.as_block().is_some());
            let alike = alike.take(if self.may_suggest_among(defined.len()) { usize::MAX } else { 0 });
            let nearest =
                irpad_source::nearest(&written, alike.filter_map(|&value| self.module.name_text(value)));
            self.report(match (id, nearest) {
                (Id::Name(_), Some(nearest)) => suggest(error, span, &nearest),
                _ => error,
            });
        }
    }
}
