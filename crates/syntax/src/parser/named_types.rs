//! `%name = type …`, and the uses of such names.

use irpad_ir::{Type, TypeId};
use irpad_source::{ColdSort, Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::{Failed, Id, Parser, Result, suggest};
use crate::lexer::Kind;

/// A name for a type that is no struct stands for its text. This bounds what a chain of them adds up to.
const MAX_ALIAS_BYTES: usize = 2048;

#[derive(Default)]
pub struct TypeScope {
    entries: FxHashMap<Id, (TypeId, State)>,
    /// The length of the aliases used so far in the current definition, written out.
    alias_bytes: usize,
}

#[derive(Clone, Copy)]
enum State {
    UsedAt(Span),
    Struct,
    Alias { bytes: usize },
    Broken,
}

impl Parser<'_> {
    fn type_entry(&mut self, id: Id, span: Span) -> (TypeId, State) {
        *self.types.entries.entry(id).or_insert_with(|| match id {
            Id::Name(name) => (self.module.types.new_named(Some(name), 0), State::UsedAt(span)),
            Id::Number(number) => (self.module.types.new_named(None, number), State::UsedAt(span)),
        })
    }

    pub(super) fn type_use(&mut self) -> Result<TypeId> {
        let (span, id) = (self.token.span, self.id()?);
        let (ty, state) = self.type_entry(id, span);
        match state {
            State::Broken => return Err(Failed),
            State::Alias { bytes } => self.types.alias_bytes = self.types.alias_bytes.saturating_add(bytes),
            State::UsedAt(_) | State::Struct => {}
        }
        Ok(ty)
    }

    /// `%name = type …`.
    pub(super) fn type_definition(&mut self) -> Result {
        let (span, id) = (self.token.span, self.id()?);
        self.expect(b'=', "expected '=' after name")?;
        if !self.at_word("type") && self.at_opcode() {
            return self.fail("expected 'type' after name; an instruction must be inside a 'define … { }'");
        }
        self.expect_word("type", "expected 'type' after name")?;
        let earlier = self.types.entries.get(&id).map(|entry| entry.1);
        self.require(matches!(earlier, None | Some(State::UsedAt(_))), span, "redefinition of type")?;
        let is_struct = self.at(b'{') || self.at(b'<') && self.peek().kind == Kind::Punct(b'{');
        let defined = if is_struct || self.at_word("opaque") {
            self.define_struct(id, span)
        } else {
            self.alias(id, span)
        };
        self.types.entries.insert(id, defined.unwrap_or((TypeId::VOID, State::Broken)));
        defined.map(drop)
    }

    fn define_struct(&mut self, id: Id, span: Span) -> Result<(TypeId, State)> {
        let body = if self.eat_word("opaque") { None } else { Some(self.struct_body()?) };
        let is_mentioned = self.types.entries.contains_key(&id);
        let ((ty, _), types) = (self.type_entry(id, span), &self.module.types);
        let holds_it = |&field: &TypeId| types.contains(field, |part| part == ty);
        if is_mentioned && body.iter().flat_map(|body| &body.fields).any(holds_it) {
            let name = if let Id::Name(name) = id { self.module.names.text(name) } else { "".into() };
            return self.fail(format!("identified structure type '{name}' is recursive"));
        }
        if let Type::Named(named) = types[ty] {
            self.module.types.named[named].body = body;
        }
        Ok((ty, State::Struct))
    }

    fn alias(&mut self, id: Id, span: Span) -> Result<(TypeId, State)> {
        self.require(!self.types.entries.contains_key(&id), span, "forward references to non-struct type")?;
        self.types.alias_bytes = 0;
        let (start, ty) = (self.token.span, self.ty()?);
        self.require(!self.types.entries.contains_key(&id), span, "non-struct types may not be recursive")?;
        if self.types.alias_bytes > MAX_ALIAS_BYTES {
            return self.fail_at(
                span,
                format!("the type aliases in this one exceed the limit of {MAX_ALIAS_BYTES} bytes"),
            );
        }
        Ok((ty, State::Alias { bytes: self.types.alias_bytes + self.since(start).range().len() }))
    }

    pub(super) fn report_undefined_types(&mut self) {
        let (mut undefined, mut defined) = (Vec::new(), Vec::new());
        for (&id, &(_, state)) in &self.types.entries {
            match state {
                State::UsedAt(span) => undefined.push((id, span)),
                _ => defined.push(id),
            }
        }
        let mut undefined = self.in_reporting_order(undefined);
        undefined.cold_sort_by_key(|(id, _)| matches!(id, Id::Name(_)));
        for (id, span) in undefined.into_iter().take(super::MAX_ERRORS) {
            let written = self.id_text('%', id);
            let Id::Name(_) = id else {
                _ = self.fail_at::<()>(span, format!("use of undefined type '{written}'"));
                continue;
            };
            let error = Diagnostic::error(span, format!("use of undefined type named '{}'", &written[1..]));
            let known = if self.may_suggest_among(defined.len()) { &defined[..] } else { &[] };
            let nearest = irpad_source::nearest(&written, known.iter().map(|&id| self.id_text('%', id)));
            self.report(nearest.into_iter().fold(error, |error, nearest| suggest(error, span, &nearest)));
        }
    }
}
