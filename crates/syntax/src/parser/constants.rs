//! Operands: names, and constants other than expressions.

use irpad_ir::{Constant, Int, Lanes, MAX_WRITTEN_LANES, Type, TypeId, Value};
use irpad_source::Span;

use super::{Parser, Result};
use crate::float::{self, Misfit};
use crate::lexer::Kind;

const KEYWORDS: [&str; 8] = ["true", "false", "null", "none", "undef", "poison", "zeroinitializer", "splat"];

/// A value with the text that it was read from, its type included.
#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Value,
    pub ty: TypeId,
    pub span: Span,
}

impl Parser<'_> {
    /// `TYPE VALUE`.
    pub(super) fn operand(&mut self) -> Result<Operand> {
        let (start, ty) = (self.token.span, self.ty()?);
        Ok(Operand { value: self.value(ty)?, ty, span: self.since(start) })
    }

    /// `TYPE VALUE`, where the value may not be local.
    pub(super) fn constant_operand(&mut self) -> Result<Operand> {
        let (start, ty) = (self.token.span, self.ty()?);
        Ok(Operand { value: self.constant(ty)?, ty, span: self.since(start) })
    }

    pub(super) fn value(&mut self, ty: TypeId) -> Result<Value> {
        if matches!(self.token.kind, Kind::Local | Kind::LocalNumber) {
            self.local_use(ty)
        } else {
            self.constant(ty)
        }
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Result<Value> {
        let start = self.token.span;
        if self.module.types.as_function(ty).is_some() {
            return self.fail("functions are not values, refer to them as pointers");
        }
        let value = match self.token.kind {
            Kind::Global | Kind::GlobalNumber => self.global_use(ty)?.into(),
            Kind::Local | Kind::LocalNumber => return self.fail("invalid use of function-local name"),
            Kind::Int => self.int_literal(ty)?,
            Kind::Float => self.float_literal(ty)?,
            Kind::Punct(b'{') => self.nested(|parser| parser.struct_literal(ty))?,
            Kind::Punct(b'<') if self.peek().kind == Kind::Punct(b'{') => {
                self.nested(|parser| parser.struct_literal(ty))?
            }
            Kind::Punct(b'<' | b'[') => self.nested(|parser| parser.sequence_literal(ty))?,
            _ => self.keyword_constant(ty)?,
        };
        if self.module.type_of(value) != ty {
            let [got, expected] = [self.module.type_of(value), ty].map(|ty| self.module.type_text(ty));
            let message =
                format!("constant expression type mismatch: got type '{got}' but expected '{expected}'");
            return self.fail_at(self.since(start), message);
        }
        Ok(value)
    }

    fn int_literal(&mut self, ty: TypeId) -> Result<Value> {
        let (Type::Int(bits) | Type::Byte(bits)) = self.module.types[ty] else {
            let hint = if self.module.types.is_float(ty) { "; a float needs a decimal point" } else { "" };
            return self.fail(format!("integer constant must have integer type{hint}"));
        };
        let int = match self.token_text().parse() {
            Ok(small) => {
                self.bump();
                Int::from_signed(bits, small)
            }
            Err(_) => Int::from_big(bits, &self.big_int()?),
        };
        Ok(self.module.intern_constant(ty, Constant::Int(int)))
    }

    fn float_literal(&mut self, ty: TypeId) -> Result<Value> {
        let kind = self.module.types.float_kind(ty).ok_or(Misfit::Invalid);
        match kind.and_then(|kind| float::read(self.token_text(), kind)) {
            Ok(literal) => {
                let span = self.bump();
                if literal.newer {
                    self.newer_form(span, "a float that is rounded, named or written in this form");
                }
                Ok(self.module.float(ty, literal.bits))
            }
            Err(Misfit::Invalid) => self.fail("floating point constant invalid for type"),
            Err(Misfit::OtherType) => self
                .fail(format!("floating point constant does not have type '{}'", self.module.type_text(ty))),
        }
    }

    fn keyword_constant(&mut self, ty: TypeId) -> Result<Value> {
        let (span, word) = (self.token.span, self.word());
        let holds_values = self.module.types.is_first_class(ty) && ty != TypeId::LABEL;
        let zeroable =
            !matches!(&self.module.types[ty], Type::Target(target) if !target.properties().zero_init);
        let (value, valid, message) = match word {
            "true" | "false" => (self.module.int(TypeId::I1, (word == "true").into()), true, ""),
            "null" => (self.module.zero(ty), self.module.types.is_pointer(ty), "null must be a pointer type"),
            "none" => (self.module.zero(ty), ty == TypeId::TOKEN, "invalid type for none constant"),
            "undef" => (self.module.undef(ty), holds_values, "invalid type for undef constant"),
            "poison" => (self.module.poison(ty), holds_values, "invalid type for poison constant"),
            "zeroinitializer" => {
                (self.module.zero(ty), holds_values && zeroable, "invalid type for null constant")
            }
            "c" => {
                self.bump();
                let text = self.string()?;
                return Ok(self.module.bytes(&text));
            }
            "splat" => return self.nested(|parser| parser.splat(ty)),
            "asm" => return self.fail("invalid type for inline asm constraint string"),
            _ if self.at_constant_expr() => return self.nested(|parser| parser.constant_expr(ty)),
            _ => return self.fail_suggesting("expected value token", KEYWORDS),
        };
        self.bump();
        self.require(valid, span, message)?;
        Ok(value)
    }

    fn splat(&mut self, ty: TypeId) -> Result<Value> {
        let span = self.bump();
        self.expect(b'(', "expected '(' after vector splat")?;
        let lane = self.constant_operand()?;
        self.expect(b')', "expected ')' at end of vector splat")?;
        let Some(lanes) = self.module.types.lanes(ty) else {
            return self.fail_at(span, "vector constant must have vector type");
        };
        let has_short_form = matches!(
            self.module.constant(lane.value),
            Some(Constant::Int(_) | Constant::Float(_) | Constant::Zero | Constant::Undef | Constant::Poison)
        );
        if !has_short_form && !lanes.scalable && lanes.min > MAX_WRITTEN_LANES {
            return self.fail_at(
                span,
                format!(
                    "this splat prints lane by lane, and the limit for that is {MAX_WRITTEN_LANES} lanes"
                ),
            );
        }
        let ty = self.module.types.vector(lane.ty, lanes);
        Ok(self.module.splat(ty, lane.value))
    }

    pub(super) fn constant_list(&mut self, close: u8, unclosed: &str) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        self.list(close, unclosed, |parser| {
            parser.constant_operand().map(|member| values.push(member.value))
        })?;
        Ok(values)
    }

    fn struct_literal(&mut self, ty: TypeId) -> Result<Value> {
        let (start, packed) = (self.token.span, self.eat(b'<'));
        self.bump();
        let members = self.constant_list(b'}', "expected end of struct constant")?;
        if packed {
            self.expect(b'>', "expected end of constant")?;
        }
        let module = &self.module;
        let problem = match module.types.structure(ty) {
            None if !module.types.is_struct(ty) => Some("constant expression type mismatch".to_owned()),
            body if body.map_or(0, |body| body.fields.len()) != members.len() => {
                Some("initializer with struct type has wrong # elements".to_owned())
            }
            body if body.is_some_and(|body| body.packed) != packed => {
                Some("packed'ness of initializer and type don't match".to_owned())
            }
            _ => (0..members.len())
                .find(|&index| module.types.member(ty, index as u64) != Some(module.type_of(members[index])))
                .map(|index| {
                    format!("element {index} of struct initializer doesn't match struct element type")
                }),
        };
        match problem {
            Some(problem) => self.fail_at(start, problem),
            None => Ok(self.module.aggregate(ty, &members)),
        }
    }

    /// An array or a vector. Its own type comes from its members, and may differ from the `expected` one.
    fn sequence_literal(&mut self, expected: TypeId) -> Result<Value> {
        let is_vector = self.at(b'<');
        let (start, first) = (self.bump(), self.token.span);
        let (close, what) = if is_vector { (b'>', "vector") } else { (b']', "array") };
        let members = self.constant_list(
            close,
            if is_vector { "expected end of constant" } else { "expected end of array constant" },
        )?;
        let Some(element) = members.first().map(|&member| self.module.type_of(member)) else {
            self.require(!is_vector, start, "constant vector must not be empty")?;
            let is_empty_array = matches!(self.module.types[expected], Type::Array { len: 0, .. });
            self.require(is_empty_array, start, "invalid empty array initializer")?;
            return Ok(self.module.poison(expected));
        };
        let is_lane = matches!(
            self.module.types[element],
            Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Pointer { .. }
        );
        self.require(
            is_lane || !is_vector,
            first,
            "vector elements must have integer, pointer or floating point type",
        )?;
        if let Some(index) = members.iter().position(|&member| self.module.type_of(member) != element) {
            let element = self.module.type_text(element);
            return self.fail_at(first, format!("{what} element #{index} is not of type '{element}'"));
        }
        let ty = match is_vector {
            true => self.module.types.vector(element, Lanes { min: members.len() as u32, scalable: false }),
            false => self.module.types.array(element, members.len() as u64),
        };
        Ok(self.module.aggregate(ty, &members))
    }
}
