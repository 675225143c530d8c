//! Types as they are written out.

use irpad_ir::{FloatKind, Lanes, StructType, TargetType, Type, TypeId, Types};
use irpad_source::Span;
use smallvec::SmallVec;

use super::{Parser, Result};
use crate::lexer::Kind;

/// Room for `<vscale x 16 x ptr addrspace(1)>`.
const LONGEST_SPELLING: usize = 40;

#[rustfmt::skip]
const KEYWORDS: [&str; 16] = [
    "void", "ptr", "label", "metadata", "token", "half", "bfloat", "float", "double", "fp128", "x86_fp80",
    "i1", "i8", "i16", "i32", "i64",
];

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
        if self.at_type_suffix() { self.type_suffixes(ty) } else { Ok(ty) }
    }

    fn base_type(&mut self) -> Result<TypeId> {
        let kind = self.token.kind;
        match kind {
            Kind::Local | Kind::LocalNumber => self.type_use(),
            Kind::Punct(b'{') => self.literal_struct(),
            Kind::Punct(b'<') => self.angled_type(),
            Kind::Punct(b'[') => self.nested(Self::sequence_type),
            _ if self.eat_word("target") => self.nested(Self::target_type),
            _ => self.keyword_type(),
        }
    }

    /// A vector or a packed struct. Vector code is mostly the same few types, so each spelling is parsed once.
    fn angled_type(&mut self) -> Result<TypeId> {
        let start = self.token.span.start as usize;
        let ahead = &self.text[start..self.text.len().min(start + LONGEST_SPELLING)];
        let end = start + memchr::memchr(b'>', ahead).unwrap_or(0) + 1;
        let spelling = &self.text[start..end];
        if let Some(&ty) = self.spelled_types.get(spelling) {
            self.token.span = Span::new(end - 1, end);
            self.lexer.seek(end as u32);
            self.bump();
            return Ok(ty);
        }
        if self.peek().kind == Kind::Punct(b'{') {
            return self.literal_struct();
        }
        let ty = self.nested(Self::sequence_type)?;
        // The uses of a type's name have to be counted.
        if self.previous.end as usize == end && !spelling.contains(&b'%') {
            self.spelled_types.insert(spelling, ty);
        }
        Ok(ty)
    }

    fn keyword_type(&mut self) -> Result<TypeId> {
        let ty = match self.word() {
            "i32" => TypeId::I32,
            "i64" => TypeId::I64,
            "i1" => TypeId::I1,
            "i8" => TypeId::I8,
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

    fn at_type_suffix(&self) -> bool {
        self.at(b'(') || self.at(b'*') || self.at_word("addrspace")
    }

    /// Parameter lists, and the `*` of typed pointers, which all become `ptr`.
    fn type_suffixes(&mut self, mut ty: TypeId) -> Result<TypeId> {
        while self.at_type_suffix() {
            if self.at(b'(') {
                ty = self.nested(|parser| parser.function_type(ty))?;
                continue;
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
        Ok(ty)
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

    /// Whether a global variable, an `alloca` or an array may hold it.
    pub(super) fn is_storage_type(&self, ty: TypeId) -> bool {
        self.is_member_type(ty) && self.module.types[ty] != Type::X86Amx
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
            self.require(self.is_storage_type(element), element_span, "invalid array element type")?;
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

    pub(super) fn struct_body(&mut self) -> Result<StructType> {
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

    #[cold]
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
}
