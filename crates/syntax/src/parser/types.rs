//! Types, and their definitions at the top level.

use irpad_ir::{FloatKind, Lanes, StructType, TargetType, Type, TypeId, Types};
use irpad_source::{ColdSort, Diagnostic, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Failed, Id, Parser, Result, suggest};
use crate::lexer::Kind;

/// A name for a type that is no struct stands for its text. This bounds what a chain of them adds up to.
const MAX_ALIAS_BYTES: usize = 2048;

#[rustfmt::skip]
const KEYWORDS: [&str; 16] = [
    "void", "ptr", "label", "metadata", "token", "half", "bfloat", "float", "double", "fp128", "x86_fp80",
    "i1", "i8", "i16", "i32", "i64",
];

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
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let (span, ty) = (self.token.span, self.type_or_void()?);
        self.require(ty != TypeId::VOID, span, "void type only allowed for function results")?;
        Ok(ty)
    }

    pub(super) fn type_or_void(&mut self) -> Result<TypeId> {
        if self.eat_word("ptr") {
            let address_space = self.address_space(0)?;
            let ty = self.module.types.pointer(address_space);
            self.require(!self.at(b'*'), self.token.span, "ptr* is invalid - use ptr instead")?;
            return if self.at(b'(') { self.type_suffixes(ty) } else { Ok(ty) };
        }
        let ty = self.base_type()?;
        self.type_suffixes(ty)
    }

    fn base_type(&mut self) -> Result<TypeId> {
        let kind = self.token.kind;
        match kind {
            Kind::Local | Kind::LocalNumber => self.type_use(),
            Kind::Punct(b'{') => self.literal_struct(),
            Kind::Punct(b'<') if self.peek().kind == Kind::Punct(b'{') => self.literal_struct(),
            Kind::Punct(b'<' | b'[') => self.nested(Self::sequence_type),
            _ if self.eat_word("target") => self.nested(Self::target_type),
            _ => self.keyword_type(),
        }
    }

    fn keyword_type(&mut self) -> Result<TypeId> {
        let ty = match self.word() {
            "i32" => TypeId::I32,
            "i64" => TypeId::I64,
            "i1" => TypeId::I1,
            "void" => TypeId::VOID,
            "label" => TypeId::LABEL,
            "metadata" => TypeId::METADATA,
            "token" => TypeId::TOKEN,
            "x86_amx" => self.module.types.intern(Type::X86Amx),
            word => {
                let ty = match (FloatKind::from_keyword(word), word.as_bytes()) {
                    (Some(kind), _) => Type::Float(kind),
                    (_, [b'i', b'0'..=b'9', ..]) => Type::Int(self.width(&word[1..])?),
                    (_, [b'b', b'0'..=b'9', ..]) => {
                        self.newer_form(self.token.span, "a byte type");
                        Type::Byte(self.width(&word[1..])?)
                    }
                    _ => return self.fail_suggesting("expected type", KEYWORDS),
                };
                self.module.types.intern(ty)
            }
        };
        self.bump();
        Ok(ty)
    }

    fn width(&mut self, digits: &str) -> Result<u32> {
        match digits.parse() {
            Ok(bits @ 1..=Types::MAX_INT_BITS) => Ok(bits),
            _ if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                self.fail("bitwidth for integer type out of range")
            }
            _ => self.fail("expected type"),
        }
    }

    /// Parameter lists, and the `*` of typed pointers, which all become `ptr`.
    fn type_suffixes(&mut self, mut ty: TypeId) -> Result<TypeId> {
        loop {
            if self.at(b'(') {
                ty = self.nested(|parser| parser.function_type(ty))?;
                continue;
            }
            if !self.at(b'*') && self.word() != "addrspace" {
                return Ok(ty);
            }
            match self.module.types[ty] {
                Type::Label => return self.fail("basic block pointers are invalid"),
                Type::Void => return self.fail("pointers to void are invalid - use i8* instead"),
                Type::Metadata | Type::Token | Type::X86Amx => {
                    return self.fail("pointer to this type is invalid");
                }
                _ => {}
            }
            let address_space = self.address_space(0)?;
            self.expect(b'*', "expected '*' in address space")?;
            ty = self.module.types.pointer(address_space);
        }
    }

    /// An optional `addrspace(…)`.
    pub(super) fn address_space(&mut self, default: u32) -> Result<u32> {
        if !self.eat_word("addrspace") {
            return Ok(default);
        }
        self.expect(b'(', "expected '(' in address space")?;
        let span = self.token.span;
        let space = match self.token.kind {
            Kind::Int => self.u32()?,
            Kind::String => {
                let name = String::from_utf8_lossy(&self.string()?).into_owned();
                let space = self.layout.address_space_named(&name);
                space
                    .map_or_else(|| self.fail_at(span, format!("invalid symbolic addrspace '{name}'")), Ok)?
            }
            _ => return self.fail("expected integer or string constant"),
        };
        self.require(space < 1 << 24, span, "invalid address space, must be a 24-bit integer")?;
        self.expect(b')', "expected ')' in address space")?;
        Ok(space)
    }

    pub(super) fn is_result_type(&self, ty: TypeId) -> bool {
        !matches!(self.module.types[ty], Type::Function(_) | Type::Label | Type::Metadata)
    }

    fn function_type(&mut self, ret: TypeId) -> Result<TypeId> {
        self.require(self.is_result_type(ret), self.token.span, "invalid function return type")?;
        let (params, variadic) = self.parameters()?;
        for param in &params {
            self.require(param.id.is_none(), param.span, "argument name invalid in function type")?;
            self.require(
                param.attributes.is_empty(),
                param.span,
                "argument attributes invalid in function type",
            )?;
        }
        let params: SmallVec<[_; 8]> = params.iter().map(|param| param.ty).collect();
        Ok(self.module.types.function(ret, &params, variadic))
    }

    fn is_member_type(&self, ty: TypeId) -> bool {
        !matches!(
            self.module.types[ty],
            Type::Void | Type::Label | Type::Metadata | Type::Function(_) | Type::Token
        )
    }

    /// An array or a vector.
    fn sequence_type(&mut self) -> Result<TypeId> {
        let is_vector = self.at(b'<');
        self.bump();
        let scalable = is_vector && self.eat_word("vscale");
        if scalable {
            self.expect_word("x", "expected 'x' after vscale")?;
        }
        self.require(self.at_unsigned(), self.token.span, "expected number of elements")?;
        let (len_span, len) = (self.token.span, self.u64()?);
        self.expect_word("x", "expected 'x' after element count")?;
        let (element_span, element) = (self.token.span, self.ty()?);
        self.expect(if is_vector { b'>' } else { b']' }, "expected end of sequential type")?;
        if !is_vector {
            let valid = self.is_member_type(element) && self.module.types[element] != Type::X86Amx;
            self.require(valid, element_span, "invalid array element type")?;
            return Ok(self.module.types.array(element, len));
        }
        self.require(len != 0, len_span, "zero element vector is illegal")?;
        let Ok(min) = u32::try_from(len) else { return self.fail_at(len_span, "size too large for vector") };
        let valid = match &self.module.types[element] {
            Type::Target(target) => target.properties().vector_element,
            element => {
                matches!(element, Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Pointer { .. })
            }
        };
        self.require(valid, element_span, "invalid vector element type")?;
        Ok(self.module.types.vector(element, Lanes { min, scalable }))
    }

    fn literal_struct(&mut self) -> Result<TypeId> {
        let body = self.nested(Self::struct_body)?;
        Ok(self.module.types.intern(Type::Struct(body)))
    }

    fn struct_body(&mut self) -> Result<StructType> {
        let packed = self.eat(b'<');
        self.bump();
        let mut fields = Vec::new();
        self.list(b'}', "expected '}' at end of struct", |parser| {
            let (span, field) = (parser.token.span, parser.ty()?);
            fields.push(field);
            parser.require(parser.is_member_type(field), span, "invalid element type for struct")
        })?;
        if packed {
            self.expect(b'>', "expected '>' at end of packed struct")?;
        }
        Ok(StructType { fields: fields.into(), packed })
    }

    fn target_type(&mut self) -> Result<TypeId> {
        self.expect(b'(', "expected '(' in target extension type")?;
        let (span, name) = (self.token.span, self.string()?);
        let (mut types, mut ints) = (Vec::new(), Vec::new());
        while self.eat(b',') {
            if self.token.kind == Kind::Int {
                ints.push(self.u32()?);
            } else {
                self.require(ints.is_empty(), self.token.span, "expected uint32 param")?;
                types.push(self.type_or_void()?);
            }
        }
        self.expect(b')', "expected ')' in target extension type")?;
        let needed = match (&*name, types.len(), ints.len()) {
            (b"aarch64.svcount", 0, 0) | (b"riscv.vector.tuple", 1, 1) | (b"amdgcn.named.barrier", 0, 1) => {
                None
            }
            (b"aarch64.svcount", ..) => Some("no parameters"),
            (b"riscv.vector.tuple", ..) => Some("one type parameter and one integer parameter"),
            (b"amdgcn.named.barrier", ..) => Some("no type parameters and one integer parameter"),
            _ => None,
        };
        if let Some(needed) = needed {
            let name = String::from_utf8_lossy(&name);
            return self.fail_at(span, format!("target extension type {name} should have {needed}"));
        }
        let target = TargetType { name: name.into(), types: types.into(), ints: ints.into() };
        Ok(self.module.types.intern(Type::Target(Box::new(target))))
    }

    fn type_entry(&mut self, id: Id, span: Span) -> (TypeId, State) {
        *self.types.entries.entry(id).or_insert_with(|| match id {
            Id::Name(name) => (self.module.types.new_named(Some(name), 0), State::UsedAt(span)),
            Id::Number(number) => (self.module.types.new_named(None, number), State::UsedAt(span)),
        })
    }

    fn type_use(&mut self) -> Result<TypeId> {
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
        if self.word() != "type" && self.at_opcode() {
            return self.fail("expected 'type' after name; an instruction must be inside a 'define … { }'");
        }
        self.expect_word("type", "expected 'type' after name")?;
        let earlier = self.types.entries.get(&id).map(|entry| entry.1);
        self.require(matches!(earlier, None | Some(State::UsedAt(_))), span, "redefinition of type")?;
        let is_struct = self.at(b'{') || self.at(b'<') && self.peek().kind == Kind::Punct(b'{');
        let defined = if is_struct || self.word() == "opaque" {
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
