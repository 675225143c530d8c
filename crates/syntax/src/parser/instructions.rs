//! The table of opcodes, and the instructions that only compute.

use irpad_ir::{
    BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, MemberPath, Op, TailKind, Type, TypeId, Value,
};
use irpad_source::{Diagnostic, Span};
use smallvec::SmallVec;

use super::attributes::GroupNumbers;
use super::constants::Operand;
use super::{Parser, Result, typing};
use crate::lexer::Kind;

pub type Operands = SmallVec<[Value; 6]>;

/// An instruction as it was read, before it has a place in the module.
pub struct Read {
    pub op: Op,
    pub ty: TypeId,
    pub operands: Operands,
    pub flags: Flags,
    pub groups: GroupNumbers,
}

impl Read {
    pub fn new(op: Op, ty: TypeId, operands: impl AsRef<[Value]>) -> Self {
        Self {
            op,
            ty,
            operands: Operands::from_slice(operands.as_ref()),
            flags: Flags::empty(),
            groups: GroupNumbers::new(),
        }
    }

    pub fn with(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }
}

/// Each rule starts after its opcode.
macro_rules! opcodes {
    ($($keyword:literal => $rule:expr,)*) => {
        const KEYWORDS: &[&str] = &[$($keyword,)*];

        fn rule<'a>(word: &str) -> Option<fn(&mut Parser<'a>) -> Result<Read>> {
            match word {
                $($keyword => Some($rule),)*
                _ => None,
            }
        }
    };
}

opcodes! {
    "ret" => Parser::ret,
    "br" => Parser::branch,
    "switch" => Parser::switch,
    "indirectbr" => Parser::indirect_branch,
    "invoke" => Parser::invoke,
    "callbr" => Parser::call_branch,
    "resume" => |parser| Ok(Read::new(Op::Resume, TypeId::VOID, [parser.operand()?.value])),
    "unreachable" => |_| Ok(Read::new(Op::Unreachable, TypeId::VOID, [])),
    "cleanupret" => Parser::cleanup_return,
    "catchret" => Parser::catch_return,
    "catchswitch" => Parser::catch_switch,
    "catchpad" => |parser| parser.pad(Op::CatchPad),
    "cleanuppad" => |parser| parser.pad(Op::CleanupPad),
    "landingpad" => Parser::landing_pad,
    "fneg" => Parser::negation,
    "icmp" => Parser::int_comparison,
    "fcmp" => Parser::float_comparison,
    "alloca" => Parser::alloca,
    "load" => Parser::load,
    "store" => Parser::store,
    "fence" => Parser::fence,
    "cmpxchg" => Parser::compare_exchange,
    "atomicrmw" => Parser::read_modify_write,
    "getelementptr" => Parser::address,
    "phi" => Parser::phi,
    "select" => Parser::select,
    "freeze" => |parser| parser.operand().map(|operand| Read::new(Op::Freeze, operand.ty, [operand.value])),
    "call" => |parser| parser.call(None),
    "tail" => |parser| parser.call(Some(TailKind::Tail)),
    "musttail" => |parser| parser.call(Some(TailKind::MustTail)),
    "notail" => |parser| parser.call(Some(TailKind::NoTail)),
    "va_arg" => Parser::variadic_argument,
    "extractelement" => |parser| parser.vector_operation::<2>(Op::ExtractElement),
    "insertelement" => |parser| parser.vector_operation::<3>(Op::InsertElement),
    "shufflevector" => |parser| parser.vector_operation::<3>(Op::ShuffleVector),
    "extractvalue" => Parser::extract_value,
    "insertvalue" => Parser::insert_value,
}

impl Parser<'_> {
    pub(super) fn at_opcode(&self) -> bool {
        let word = self.word();
        rule(word).is_some() || BinaryOp::from_keyword(word).is_some() || CastOp::from_keyword(word).is_some()
    }

    pub(super) fn instruction(&mut self) -> Result<Read> {
        if let Some(rule) = self.eat_keyword(rule) {
            rule(self)
        } else if let Some(op) = self.eat_keyword(BinaryOp::from_keyword) {
            self.binary(op)
        } else if let Some(op) = self.eat_keyword(CastOp::from_keyword) {
            self.cast(op)
        } else if self.token.kind == Kind::End {
            self.fail("found end of file when expecting more instructions")
        } else if self.at_entity() {
            let error = Diagnostic::error(self.token.span, "expected instruction opcode");
            Err(self.report(error.with_note("the function before this lacks its closing '}'")))
        } else {
            let binary = BinaryOp::ALL.iter().map(|op| op.keyword());
            let casts = CastOp::ALL.iter().map(|op| op.keyword());
            self.fail_suggesting(
                "expected instruction opcode",
                KEYWORDS.iter().copied().chain(binary).chain(casts),
            )
        }
    }

    /// Any of the `allowed` flags, in any order. LLVM lets only fast-math flags and those of an address repeat.
    pub(super) fn flags(&mut self, allowed: Flags) -> Flags {
        let repeatable = if allowed.contains(Flags::INBOUNDS) { allowed } else { allowed & Flags::FAST };
        let mut flags = Flags::empty();
        loop {
            let open = (allowed - flags) | repeatable;
            let lookup =
                |word: &str| Flags::KEYWORDS.iter().find(|row| open.contains(row.1) && row.0 == word);
            let Some(&(_, flag)) = self.eat_keyword(lookup) else { return flags };
            flags |= flag;
        }
    }

    /// `N` operands, each with its type.
    pub(super) fn operands<const N: usize>(&mut self) -> Result<[Operand; N]> {
        let mut operands = [self.operand()?; N];
        for operand in &mut operands[1..] {
            self.expect(b',', "expected ',' after operand")?;
            *operand = self.operand()?;
        }
        Ok(operands)
    }

    /// `TYPE A, B`.
    fn operand_pair(&mut self, no_comma: &str) -> Result<(Operand, Value)> {
        let left = self.operand()?;
        self.expect(b',', no_comma)?;
        Ok((left, self.value(left.ty)?))
    }

    fn binary(&mut self, op: BinaryOp) -> Result<Read> {
        let flags = self.flags(op.allowed_flags());
        let (left, right) = self.operand_pair("expected ',' in arithmetic operation")?;
        let scalar = &self.module.types[self.module.types.scalar(left.ty)];
        let (is_int, is_float) = (matches!(scalar, Type::Int(_)), matches!(scalar, Type::Float(_)));
        if !(if op.is_float() { is_float } else { is_int }) {
            let is_logic = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
            let message = if is_logic {
                "instruction requires integer or integer vector operands"
            } else {
                "invalid operand type for instruction"
            };
            let note =
                format!("'{}' takes {}", op.keyword(), if op.is_float() { "floats" } else { "integers" });
            return Err(self.report(Diagnostic::error(left.span, message).with_note(note)));
        }
        Ok(Read::new(Op::Binary(op), left.ty, [left.value, right]).with(flags))
    }

    fn negation(&mut self) -> Result<Read> {
        let (flags, operand) = (self.flags(Flags::FAST), self.operand()?);
        self.require(
            self.module.types.is_float_or_vector(operand.ty),
            operand.span,
            "invalid operand type for instruction",
        )?;
        Ok(Read::new(Op::FNeg, operand.ty, [operand.value]).with(flags))
    }

    fn int_comparison(&mut self) -> Result<Read> {
        let flags = self.flags(Flags::SAMESIGN);
        let predicate = self.keyword(IntPredicate::from_keyword, "expected icmp predicate (e.g. 'eq')")?;
        let accepts = |ty: &Type| matches!(ty, Type::Int(_) | Type::Pointer { .. });
        Ok(self.comparison(Op::ICmp(predicate), accepts, "icmp requires integer operands")?.with(flags))
    }

    fn float_comparison(&mut self) -> Result<Read> {
        let flags = self.flags(Flags::FAST);
        let predicate = self.keyword(FloatPredicate::from_keyword, "expected fcmp predicate (e.g. 'oeq')")?;
        let accepts = |ty: &Type| matches!(ty, Type::Float(_));
        Ok(self
            .comparison(Op::FCmp(predicate), accepts, "fcmp requires floating point operands")?
            .with(flags))
    }

    fn comparison(&mut self, op: Op, accepts: fn(&Type) -> bool, message: &str) -> Result<Read> {
        let (left, right) = self.operand_pair("expected ',' after compare value")?;
        self.require(accepts(&self.module.types[self.module.types.scalar(left.ty)]), left.span, message)?;
        Ok(Read::new(op, self.module.types.with_shape_of(left.ty, TypeId::I1), [left.value, right]))
    }

    fn cast(&mut self, op: CastOp) -> Result<Read> {
        let from_int = matches!(op, CastOp::UiToFp | CastOp::SiToFp);
        let flags = self.flags(op.allowed_flags() | if from_int { Flags::FAST } else { Flags::empty() });
        if !op.allowed_flags().contains(flags) {
            self.newer_form(self.previous, "a fast-math flag on uitofp or sitofp");
        }
        let source = self.operand()?;
        self.expect_word("to", "expected 'to' after cast value")?;
        let ty = self.ty()?;
        self.check_cast(op, source.ty, ty, source.span)?;
        Ok(Read::new(Op::Cast(op), ty, [source.value]).with(flags))
    }

    pub(super) fn check_cast(&mut self, op: CastOp, from: TypeId, to: TypeId, span: Span) -> Result {
        if op.is_valid(&self.module.types, from, to) {
            return Ok(());
        }
        let valid = CastOp::ALL.iter().filter(|op| op.is_valid(&self.module.types, from, to));
        let valid: Vec<_> = valid.map(|op| format!("'{}'", op.keyword())).collect();
        let [from, to] = [from, to].map(|ty| self.module.type_text(ty));
        let error = Diagnostic::error(span, format!("invalid cast opcode for cast from '{from}' to '{to}'"));
        Err(self.report(if valid.is_empty() {
            error
        } else {
            error.with_note(format!("{} would do", valid.join(" or ")))
        }))
    }

    /// Checks flags that were read before the type was known.
    pub(super) fn with_fast_math(&mut self, read: Read, flags: Flags, span: Span) -> Result<Read> {
        if flags.is_empty() || self.module.types.takes_fast_math(read.ty) {
            return Ok(read.with(flags));
        }
        let opcode = read.op.keyword();
        self.fail_at(
            span,
            format!(
                "fast-math-flags specified for {opcode} without floating-point scalar or vector return type"
            ),
        )
    }

    fn select(&mut self) -> Result<Read> {
        let (span, flags) = (self.previous, self.flags(Flags::FAST));
        let [condition, yes, no] = self.operands()?;
        let types = &self.module.types;
        let problem = match (types.lanes(condition.ty), types.lanes(yes.ty)) {
            _ if yes.ty != no.ty => "both values to select must have same type",
            _ if yes.ty == TypeId::TOKEN => "select values cannot have token type",
            (None, _) if condition.ty != TypeId::I1 => "select condition must be i1 or <n x i1>",
            _ if types.scalar(condition.ty) != TypeId::I1 => {
                "vector select condition element type must be i1"
            }
            (Some(_), None) => "selected values for vector select must be vectors",
            (Some(mask), Some(lanes)) if mask != lanes => {
                "vector select requires selected vectors to have the same vector length as select condition"
            }
            _ => {
                return self.with_fast_math(
                    Read::new(Op::Select, yes.ty, [condition.value, yes.value, no.value]),
                    flags,
                    span,
                );
            }
        };
        self.fail_at(condition.span, problem)
    }

    fn phi(&mut self) -> Result<Read> {
        let (span, flags, ty) = (self.previous, self.flags(Flags::FAST), self.ty()?);
        self.require(self.module.types.is_first_class(ty), span, "phi node must have first class type")?;
        let mut operands = Operands::new();
        let mut more = self.at(b'[');
        while more {
            self.expect(b'[', "expected '[' in phi value list")?;
            operands.push(self.value(ty)?);
            self.expect(b',', "expected ',' after phi value")?;
            operands.push(self.value(TypeId::LABEL)?);
            self.expect(b']', "expected ']' in phi value list")?;
            more = self.eat_operand_comma();
        }
        // LLVM 22 loses the flags of a phi that has attachments.
        let flags = if self.at(b',') && !operands.is_empty() { Flags::empty() } else { flags };
        self.with_fast_math(Read::new(Op::Phi, ty, operands), flags, span)
    }

    fn variadic_argument(&mut self) -> Result<Read> {
        let list = self.operand()?;
        self.expect(b',', "expected ',' after vaarg operand")?;
        let (span, ty) = (self.token.span, self.ty()?);
        self.require(
            self.module.types.is_first_class(ty),
            span,
            "va_arg requires operand with first class type",
        )?;
        Ok(Read::new(Op::VaArg, ty, [list.value]))
    }

    fn vector_operation<const N: usize>(&mut self, op: Op) -> Result<Read> {
        let operands = self.operands::<N>()?;
        self.typed(op, operands.iter().map(|operand| operand.value).collect(), operands[0].span)
    }

    pub(super) fn typed(&mut self, op: Op, mut operands: Operands, span: Span) -> Result<Read> {
        match typing::result_type(&mut self.module, &op, &mut operands) {
            Ok(ty) => Ok(Read::new(op, ty, operands)),
            Err(message) => self.fail_at(span, message),
        }
    }

    fn extract_value(&mut self) -> Result<Read> {
        let aggregate = self.operand()?;
        let (path, ty) = self.member_path(aggregate, "extractvalue")?;
        Ok(Read::new(Op::ExtractValue(path), ty, [aggregate.value]))
    }

    fn insert_value(&mut self) -> Result<Read> {
        let [aggregate, member] = self.operands()?;
        let (path, ty) = self.member_path(aggregate, "insertvalue")?;
        if ty != member.ty {
            let [given, field] = [member.ty, ty].map(|ty| self.module.type_text(ty));
            return self.fail_at(
                member.span,
                format!("insertvalue operand and field disagree in type: '{given}' instead of '{field}'"),
            );
        }
        Ok(Read::new(Op::InsertValue(path), aggregate.ty, [aggregate.value, member.value]))
    }

    /// `, 0, 1`, and the type that it leads to.
    fn member_path(&mut self, aggregate: Operand, opcode: &str) -> Result<(MemberPath, TypeId)> {
        self.expect(b',', "expected ',' as start of index list")?;
        let mut path = vec![self.u32()?];
        while self.eat_operand_comma() {
            path.push(self.u32()?);
        }
        let types = &self.module.types;
        if !types.is_aggregate(aggregate.ty) {
            return self.fail_at(aggregate.span, format!("{opcode} operand must be aggregate type"));
        }
        let member = |ty, &index: &u32| {
            let in_range = types.is_aggregate(ty) && u64::from(index) < types.member_count(ty)?;
            types.member(ty, index.into()).filter(|_| in_range)
        };
        match path.iter().try_fold(aggregate.ty, member) {
            Some(ty) => Ok((path.into(), ty)),
            None => self.fail_at(aggregate.span, format!("invalid indices for {opcode}")),
        }
    }
}
