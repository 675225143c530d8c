//! Instructions that allocate, address, read and write memory.

use irpad_ir::AtomicOrdering::{self, AcqRel, Acquire, Monotonic, Release, Unordered};
use irpad_ir::{Align, Atomic, Flags, Op, RmwOp, TypeId};
use irpad_source::{Diagnostic, Span};

use super::instructions::{Operands, Read};
use super::{Parser, Result, retired};
use crate::lexer::Kind;

impl Parser<'_> {
    /// The `TYPE,` that stands before a pointer.
    pub(super) fn pointee_type(&mut self, opcode: &str) -> Result<TypeId> {
        let ty = self.ty()?;
        if self.eat(b',') {
            return Ok(ty);
        }
        let error = Diagnostic::error(self.token.span, format!("expected comma after {opcode}'s type"));
        let is_old_form = self.module.types.is_pointer(ty) && self.token.kind != Kind::End;
        let note = format!("{}, as in 'i32, ptr %p'", retired::EXPLICIT_TYPE);
        Err(self.report(if is_old_form { error.with_note(note) } else { error }))
    }

    pub(super) fn address(&mut self) -> Result<Read> {
        let flags = self.flags(Flags::INBOUNDS | Flags::NUW);
        let source = self.pointee_type("getelementptr")?;
        let base = self.operand()?;
        let mut operands = Operands::from_slice(&[base.value]);
        while self.eat_operand_comma() {
            operands.push(self.operand()?.value);
        }
        Ok(self.typed(Op::GetElementPtr { source }, operands, base.span)?.with(flags))
    }

    pub(super) fn alloca(&mut self) -> Result<Read> {
        let flags = self.flags(Flags::INALLOCA) | self.flags(Flags::SWIFTERROR);
        let (span, allocated) = (self.token.span, self.ty()?);
        self.require(self.is_storage_type(allocated), span, "invalid type for alloca")?;
        let mut more = self.eat_operand_comma();
        let mut count = self.module.int(TypeId::I32, 1);
        if more && !matches!(self.word(), "align" | "addrspace") {
            let given = self.operand()?;
            self.require(
                self.module.types.is_int(given.ty),
                given.span,
                "element count must have integer type",
            )?;
            (count, more) = (given.value, self.eat_operand_comma());
        }
        let mut align = None;
        if more && self.eat_word("align") {
            (align, more) = (Some(self.alignment()?), self.eat_operand_comma());
        }
        self.require(
            !more || self.at_word("addrspace"),
            self.token.span,
            "expected metadata or 'addrspace'",
        )?;
        let address_space = if more { self.address_space(0)? } else { 0 };
        let align = match align {
            Some(align) => align,
            None => {
                self.require(self.module.types.is_sized(allocated), span, "Cannot allocate unsized type")?;
                self.layout.preferred_align(&self.module.types, allocated)
            }
        };
        Ok(Read::new(Op::Alloca { allocated, align }, self.module.types.pointer(address_space), [count])
            .with(flags))
    }

    pub(super) fn load(&mut self) -> Result<Read> {
        let (is_atomic, flags) = (self.eat_word("atomic"), self.flags(Flags::VOLATILE));
        let (ty, address) = (self.pointee_type("load")?, self.operand()?);
        let (atomic, align) = (is_atomic.then(|| self.atomic()).transpose()?, self.access_alignment()?);
        let valid = self.module.types.is_pointer(address.ty) && self.module.types.is_first_class(ty);
        self.require(valid, address.span, "load operand must be a pointer to a first class type")?;
        self.require(
            !is_atomic || align.is_some(),
            address.span,
            "atomic load must have explicit non-zero alignment",
        )?;
        let releases = atomic.is_some_and(|atomic| matches!(atomic.ordering, Release | AcqRel));
        self.require(!releases, address.span, "atomic load cannot use Release ordering")?;
        let align = self.or_abi_alignment(align, ty, address.span, "loading unsized types is not allowed")?;
        Ok(Read::new(Op::Load { align, atomic }, ty, [address.value]).with(flags))
    }

    pub(super) fn store(&mut self) -> Result<Read> {
        let (is_atomic, flags) = (self.eat_word("atomic"), self.flags(Flags::VOLATILE));
        let [stored, address] = self.operands()?;
        let (atomic, align) = (is_atomic.then(|| self.atomic()).transpose()?, self.access_alignment()?);
        self.require(
            self.module.types.is_pointer(address.ty),
            address.span,
            "store operand must be a pointer",
        )?;
        self.require(
            self.module.types.is_first_class(stored.ty),
            stored.span,
            "store operand must be a first class value",
        )?;
        self.require(
            !is_atomic || align.is_some(),
            stored.span,
            "atomic store must have explicit non-zero alignment",
        )?;
        let acquires = atomic.is_some_and(|atomic| matches!(atomic.ordering, Acquire | AcqRel));
        self.require(!acquires, stored.span, "atomic store cannot use Acquire ordering")?;
        let align =
            self.or_abi_alignment(align, stored.ty, stored.span, "storing unsized types is not allowed")?;
        Ok(Read::new(Op::Store { align, atomic }, TypeId::VOID, [stored.value, address.value]).with(flags))
    }

    pub(super) fn fence(&mut self) -> Result<Read> {
        let atomic = self.atomic()?;
        match atomic.ordering {
            Unordered | Monotonic => self.fail(format!("fence cannot be {}", atomic.ordering.keyword())),
            _ => Ok(Read::new(Op::Fence(atomic), TypeId::VOID, [])),
        }
    }

    pub(super) fn compare_exchange(&mut self) -> Result<Read> {
        let flags = self.flags(Flags::WEAK) | self.flags(Flags::VOLATILE);
        let [address, expected, new] = self.operands()?;
        let (success, failure, align) = (self.atomic()?, self.ordering()?, self.access_alignment()?);
        self.require(success.ordering != Unordered, self.token.span, "invalid cmpxchg success ordering")?;
        self.require(
            !matches!(failure, Unordered | Release | AcqRel),
            self.token.span,
            "invalid cmpxchg failure ordering",
        )?;
        self.require(
            self.module.types.is_pointer(address.ty),
            address.span,
            "cmpxchg operand must be a pointer",
        )?;
        self.require(expected.ty == new.ty, new.span, "compare value and new value type do not match")?;
        self.require(
            self.module.types.is_sized(new.ty),
            new.span,
            "cmpxchg operand must be a first class value",
        )?;
        let align = align.or(self.size_as_alignment(new.ty)).unwrap_or(Align::ONE);
        let ty = self.module.types.literal_struct(&[new.ty, TypeId::I1], false);
        Ok(Read::new(Op::CmpXchg { align, success, failure }, ty, [address.value, expected.value, new.value])
            .with(flags))
    }

    pub(super) fn read_modify_write(&mut self) -> Result<Read> {
        let flags = self.flags(Flags::VOLATILE);
        let op = self.keyword(RmwOp::from_keyword, "expected binary operation in atomicrmw")?;
        let [address, operand] = self.operands()?;
        let (atomic, align) = (self.atomic()?, self.access_alignment()?);
        self.require(atomic.ordering != Unordered, self.token.span, "atomicrmw cannot be unordered")?;
        self.require(
            self.module.types.is_pointer(address.ty),
            address.span,
            "atomicrmw operand must be a pointer",
        )?;
        self.require(
            !self.module.types.is_scalable(operand.ty),
            operand.span,
            "atomicrmw operand may not be scalable",
        )?;
        let (types, ty) = (&self.module.types, operand.ty);
        let (valid, needed) = match op {
            RmwOp::Xchg => (
                types.is_int(ty) || types.is_float(ty) || types.is_pointer(ty),
                "an integer, floating point, or pointer type",
            ),
            _ if op.is_float() => (types.is_float_or_vector(ty), "a floating point type"),
            _ => (types.is_int(ty), "an integer"),
        };
        if !valid {
            return self
                .fail_at(operand.span, format!("atomicrmw {} operand must be {needed}", op.keyword()));
        }
        let Some(natural) = self.size_as_alignment(ty) else {
            return self.fail_at(operand.span, "atomicrmw operand must be power-of-two byte-sized integer");
        };
        Ok(Read::new(
            Op::AtomicRmw { op, align: align.unwrap_or(natural), atomic },
            ty,
            [address.value, operand.value],
        )
        .with(flags))
    }

    fn atomic(&mut self) -> Result<Atomic> {
        let scope = if self.eat_word("syncscope") { self.parenthesized(Self::optional_name)? } else { None };
        Ok(Atomic { scope, ordering: self.ordering()? })
    }

    fn ordering(&mut self) -> Result<AtomicOrdering> {
        self.keyword(AtomicOrdering::from_keyword, "Expected ordering on atomic instruction")
    }

    fn access_alignment(&mut self) -> Result<Option<Align>> {
        let mut align = None;
        while self.eat_operand_comma() {
            self.expect_word("align", "expected metadata or 'align'")?;
            align = Some(self.alignment()?);
        }
        Ok(align)
    }

    fn or_abi_alignment(
        &mut self,
        align: Option<Align>,
        ty: TypeId,
        span: Span,
        if_unsized: &str,
    ) -> Result<Align> {
        if let Some(align) = align {
            return Ok(align);
        }
        self.require(self.module.types.is_sized(ty), span, if_unsized)?;
        Ok(self.layout.abi_align(&self.module.types, ty))
    }

    fn size_as_alignment(&self, ty: TypeId) -> Option<Align> {
        Align::new(self.layout.store_size(&self.module.types, ty))
    }
}
