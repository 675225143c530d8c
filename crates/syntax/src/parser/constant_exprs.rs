//! Constants that are computed from others, or that name a function's parts.

use irpad_ir::{BinaryOp, CastOp, ConstExpr, Constant, Flags, GlobalId, Int, Op, TypeId, Value};
use irpad_source::{Diagnostic, Span};

use super::{Failed, Id, Parser, Result, retired, typing};
use crate::lexer::Kind;

impl Parser<'_> {
    pub(super) fn at_constant_expr(&self) -> bool {
        matches!(self.word(), "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth")
            || self.at_opcode()
    }

    /// The result has a type of its own; `expected` only types the globals that are named ahead of time.
    pub(super) fn constant_expr(&mut self, expected: TypeId) -> Result<Value> {
        use CastOp::*;
        let (word, span) = (self.word(), self.bump());
        let (op, allowed) = match (word, BinaryOp::from_keyword(word), CastOp::from_keyword(word)) {
            ("blockaddress", ..) => return self.block_address(expected),
            ("dso_local_equivalent", ..) => {
                return self.global_wrapper(expected, Constant::DsoLocalEquivalent);
            }
            ("no_cfi", ..) => return self.global_wrapper(expected, Constant::NoCfi),
            ("ptrauth", ..) => return self.pointer_authentication(span),
            ("getelementptr", ..) => return self.constant_address(span),
            (.., Some(op @ (Trunc | BitCast | AddrSpaceCast | IntToPtr | PtrToInt | PtrToAddr))) => {
                return self.constant_cast(op, span);
            }
            (_, Some(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor)), _) => {
                (Op::Binary(op), op.allowed_flags())
            }
            ("extractelement", ..) => (Op::ExtractElement, Flags::empty()),
            ("insertelement", ..) => (Op::InsertElement, Flags::empty()),
            ("shufflevector", ..) => (Op::ShuffleVector, Flags::empty()),
            (_, None, None)
                if !["icmp", "fcmp", "select", "fneg", "extractvalue", "insertvalue"].contains(&word) =>
            {
                return self.fail_at(span, "expected value token");
            }
            _ => {
                let error = Diagnostic::error(span, format!("{word} constexprs are no longer supported"));
                return Err(self.report(error.with_note(retired::CONSTANT_EXPRESSION)));
            }
        };
        // Here LLVM takes a `nuw` on both sides of an `nsw`.
        let mut flags = self.flags(allowed & Flags::NUW);
        if allowed.contains(Flags::NSW) && self.eat_word("nsw") {
            flags |= Flags::NSW | self.flags(Flags::NUW);
        }
        self.expect(b'(', "expected '(' in constantexpr")?;
        let operands = self.constant_list(b')', "expected ')' in constantexpr")?;
        self.finish_expr(ConstExpr { op, flags, operands: operands.into(), in_range: None }, span)
    }

    fn finish_expr(&mut self, mut expr: ConstExpr, span: Span) -> Result<Value> {
        match typing::result_type(&mut self.module, &expr.op, &mut expr.operands) {
            Ok(ty) => Ok(self.module.constant_expr(ty, expr)),
            Err(message) => self.fail_at(span, message),
        }
    }

    fn constant_cast(&mut self, op: CastOp, span: Span) -> Result<Value> {
        self.expect(b'(', "expected '(' after constantexpr cast")?;
        let source = self.constant_operand()?;
        self.expect_word("to", "expected 'to' in constantexpr cast")?;
        let ty = self.ty()?;
        self.expect(b')', "expected ')' at end of constantexpr cast")?;
        self.check_cast(op, source.ty, ty, span)?;
        let expr = ConstExpr {
            op: Op::Cast(op),
            flags: Flags::empty(),
            operands: [source.value].into(),
            in_range: None,
        };
        Ok(self.module.constant_expr(ty, expr))
    }

    fn constant_address(&mut self, span: Span) -> Result<Value> {
        let flags = self.flags(Flags::INBOUNDS | Flags::NUW);
        let bounds = |parser: &mut Self| {
            let start = parser.big_int()?;
            parser.expect(b',', "expected ','")?;
            Ok((start, parser.big_int()?))
        };
        let bounds = if self.eat_word("inrange") { Some(self.parenthesized(bounds)?) } else { None };
        self.expect(b'(', "expected '(' in constantexpr")?;
        let source = self.pointee_type("getelementptr")?;
        let operands = self.constant_list(b')', "expected ')' in constantexpr")?;
        let types = &self.module.types;
        let space =
            operands.first().and_then(|&base| types.address_space(types.scalar(self.module.type_of(base))));
        let bits = self.layout.index_bits(space.unwrap_or(0));
        let in_range = bounds.map(|(start, end)| (Int::from_big(bits, &start), Int::from_big(bits, &end)));
        let ordered = in_range.as_ref().is_none_or(|(start, end)| start.signed() < end.signed());
        self.require(ordered, span, "expected end to be larger than start")?;
        self.finish_expr(
            ConstExpr { op: Op::GetElementPtr { source }, flags, operands: operands.into(), in_range },
            span,
        )
    }

    /// A global whose type the text does not give.
    fn untyped_global(&mut self, expected: TypeId, message: &str) -> Result<(GlobalId, bool)> {
        self.require(matches!(self.token.kind, Kind::Global | Kind::GlobalNumber), self.token.span, message)?;
        let (lexer, token, id) = (self.lexer, self.token, self.id()?);
        if let Some(global) = self.find_global(id) {
            return Ok((global, true));
        }
        (self.lexer, self.token) = (lexer, token);
        Ok((self.global_use(expected)?, false))
    }

    fn global_wrapper(&mut self, expected: TypeId, wrap: fn(GlobalId) -> Constant) -> Result<Value> {
        let (global, defined) = self.untyped_global(expected, "expected global value name")?;
        let constant = wrap(global);
        let is_code = self.module.types.as_function(self.module[global].value_type).is_some();
        let valid = is_code || !defined || matches!(constant, Constant::NoCfi(_));
        self.require(
            valid,
            self.previous,
            "expected a function, alias to function, or ifunc in dso_local_equivalent",
        )?;
        Ok(self.module.intern_constant(self.module[global].ty, constant))
    }

    fn block_address(&mut self, expected: TypeId) -> Result<Value> {
        const NO_FUNCTION: &str = "expected function name in blockaddress";
        self.expect(b'(', "expected '(' in block address expression")?;
        let (span, (function, defined)) = (self.token.span, self.untyped_global(expected, NO_FUNCTION)?);
        self.expect(b',', "expected comma in block address expression")?;
        let is_label = matches!(self.token.kind, Kind::Local | Kind::LocalNumber);
        self.require(is_label, self.token.span, "expected basic block name in blockaddress")?;
        let block = if self.body.function == Some(function) {
            self.local_use(TypeId::LABEL)?.as_block().ok_or(Failed)?
        } else if !defined {
            let (span, id) = (self.token.span, self.id()?);
            self.block_ahead(function, id, span).ok_or(Failed)?
        } else {
            self.require(self.module[function].as_function().is_some(), span, NO_FUNCTION)?;
            self.require(
                !self.module[function].is_declaration(),
                span,
                "cannot take blockaddress inside a declaration",
            )?;
            let Id::Name(name) = self.id()? else {
                return self.fail_at(
                    self.previous,
                    "cannot take address of numeric label after the function is defined",
                );
            };
            let block = self.module.find_local(function, name).and_then(Value::as_block);
            block.map_or_else(|| self.fail_at(self.previous, "referenced value is not a basic block"), Ok)?
        };
        self.expect(b')', "expected ')' in block address expression")?;
        Ok(self.module.intern_constant(self.module[function].ty, Constant::BlockAddress(block)))
    }

    fn pointer_authentication(&mut self, span: Span) -> Result<Value> {
        self.expect(b'(', "expected '(' in constant ptrauth expression")?;
        let given = self.constant_list(b')', "expected ')' in constant ptrauth expression")?;
        self.require((2..=5).contains(&given.len()), span, "constant ptrauth takes two to five operands")?;
        let mut operands =
            [TypeId::PTR, TypeId::I32, TypeId::I64, TypeId::PTR, TypeId::PTR].map(|ty| self.module.zero(ty));
        operands[..given.len()].copy_from_slice(&given);
        let is_pointer = |index: usize| self.module.types.is_pointer(self.module.type_of(operands[index]));
        let is_int =
            |index: usize, bits| self.module.as_int(operands[index]).is_some_and(|int| int.bits() == bits);
        let rules = [
            (is_pointer(0), "base pointer must be a pointer"),
            (is_int(1, 32), "key must be i32 constant"),
            (is_int(2, 64), "integer discriminator must be i64 constant"),
            (is_pointer(3), "address discriminator must be a pointer"),
            (is_pointer(4), "deactivation symbol must be a pointer"),
        ];
        match rules.iter().find(|(holds, _)| !holds) {
            Some((_, rule)) => self.fail_at(span, format!("constant ptrauth {rule}")),
            None => Ok(self
                .module
                .intern_constant(self.module.type_of(operands[0]), Constant::PtrAuth(operands.into()))),
        }
    }
}
