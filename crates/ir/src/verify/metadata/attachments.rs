//! Attachments of instructions and functions: where each may stand, and what it must hold.

use super::RangeUse;
use crate::attributes::CAPTURE_COMPONENTS;
use crate::metadata::Field;
use crate::verify::{Check, Fault, OrFail, Verifier};
use crate::{Align, Constant, InstId, Int, MdKind, MetadataId, Op, TypeId};

const DEREFERENCEABLE: &str = "dereferenceable, dereferenceable_or_null";
const USE_ATTRIBUTES: &str = "use attributes for calls or invokes";

impl Verifier<'_> {
    pub(in crate::verify) fn instruction_attachments(&mut self, inst: InstId) {
        let module = self.module;
        for (kind, node) in module[inst].attachments.iter() {
            self.report(module.source_span(inst), |this| match kind {
                MdKind::DBG => this.location(node).map_err(Fault::in_debug_info),
                MdKind::ASSIGN_ID => this.assignment(inst, node).map_err(Fault::in_debug_info),
                _ => {
                    this.placement(inst, kind)?;
                    this.attachment(inst, kind, node).map_err(|fault| this.point_at_node(fault, kind, node))
                }
            });
            self.node_graph(node, matches!(kind, MdKind::DBG | MdKind::LOOP));
        }
    }

    fn point_at_node(&self, fault: Fault, kind: MdKind, node: MetadataId) -> Fault {
        let name = String::from_utf8_lossy(self.module.metadata.kind_name(kind));
        fault.note_at(self.module.metadata.span(node), format!("its !{name} is here"))
    }

    fn attachment(&mut self, inst: InstId, kind: MdKind, node: MetadataId) -> Check {
        let ty = self.module[inst].ty;
        match kind {
            MdKind::RANGE => self.ranges(node, self.types.int_bits(self.types.scalar(ty)), RangeUse::Value),
            MdKind::PROF => self.instruction_profile(inst, node),
            _ if let Some(verdict) = self.metadata.verdicts.get(&(kind, node)) => verdict.clone(),
            _ => {
                let verdict = self.contents(kind, node);
                self.metadata.verdicts.insert((kind, node), verdict.clone());
                verdict
            }
        }
    }

    fn placement(&self, inst: InstId, kind: MdKind) -> Check {
        use crate::CastOp::IntToPtr;
        let (module, op, ty) = (self.module, &self.module[inst].op, self.module[inst].ty);
        let (is_pointer, is_call) = (self.types.is_pointer(ty), op.as_call().is_some());
        let (is_load, is_store) = (matches!(op, Op::Load { .. }), matches!(op, Op::Store { .. }));
        let is_access = is_load || is_store || matches!(op, Op::AtomicRmw { .. } | Op::CmpXchg { .. });
        let name = || String::from_utf8_lossy(module.metadata.kind_name(kind));
        match kind {
            MdKind::FPMATH => {
                ensure!(self.types.is_float_or_vector(ty), "fpmath requires a floating point result!")
            }
            MdKind::RANGE => {
                ensure!(
                    is_load || matches!(op, Op::Call(_) | Op::Invoke(_)),
                    "Ranges are only for loads, calls and invokes!"
                );
            }
            MdKind::NOALIAS_ADDRSPACE => {
                ensure!(
                    is_access || matches!(op, Op::Call(_)),
                    "noalias.addrspace are only for memory operations!"
                );
            }
            MdKind::TBAA => {
                ensure!(
                    is_access || matches!(op, Op::Call(_) | Op::VaArg),
                    "This instruction shall not have a TBAA access tag!"
                );
            }
            MdKind::INVARIANT_GROUP => {
                ensure!(is_load || is_store, "invariant.group metadata is only for loads and stores")
            }
            MdKind::NONNULL | MdKind::ALIGN => {
                ensure!(is_pointer, "{} applies only to pointer types", name());
                ensure!(is_load, "{} applies only to load instructions, {USE_ATTRIBUTES}", name());
            }
            MdKind::DEREFERENCEABLE | MdKind::DEREFERENCEABLE_OR_NULL => {
                ensure!(is_pointer, "{DEREFERENCEABLE} apply only to pointer types");
                let suits = is_load || *op == Op::Cast(IntToPtr);
                ensure!(
                    suits,
                    "{DEREFERENCEABLE} apply only to load and inttoptr instructions, {USE_ATTRIBUTES}"
                );
            }
            MdKind::NOFREE => {
                ensure!(is_pointer, "nofree applies only to pointer types");
                ensure!(*op == Op::Cast(IntToPtr), "nofree applies only to inttoptr instruction");
            }
            MdKind::MEMPROF | MdKind::CALLSITE | MdKind::CALLEE_TYPE => {
                ensure!(is_call, "!{} metadata should only exist on calls", name());
            }
            MdKind::ALLOC_TOKEN => ensure!(is_call, "!alloc_token should only exist on calls"),
            MdKind::MMRA => {
                let touches_memory = self.call_site(inst).is_some() && self.module.touches_memory(inst);
                let suits = is_access || touches_memory || matches!(op, Op::Fence(_));
                ensure!(suits, "!mmra metadata attached to unexpected instruction kind");
            }
            MdKind::CAPTURES => {
                ensure!(is_store, "!captures metadata can only be applied to store instructions");
                ensure!(
                    module
                        .operands(inst)
                        .iter()
                        .all(|&operand| self.types.is_pointer(module.type_of(operand))),
                    "!captures metadata can only be applied to store with value operand of pointer type"
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn contents(&mut self, kind: MdKind, node: MetadataId) -> Check {
        let operands = self.node_operands(node);
        match kind {
            MdKind::TBAA => self.access_tag(node)?,
            MdKind::ALIAS_SCOPE | MdKind::NOALIAS => self.scope_list(node)?,
            MdKind::ACCESS_GROUP => self.access_groups(node)?,
            MdKind::NOALIAS_ADDRSPACE => self.ranges(node, Some(32), RangeUse::AddressSpace)?,
            MdKind::MEMPROF => self.memory_profile(node)?,
            MdKind::CALLSITE => self.call_stack(node)?,
            MdKind::FPMATH => self.accuracy(operands)?,
            MdKind::NONNULL => ensure!(operands.is_empty(), "nonnull metadata must be empty"),
            MdKind::NOFREE => ensure!(operands.is_empty(), "nofree metadata must be empty"),
            MdKind::DEREFERENCEABLE | MdKind::DEREFERENCEABLE_OR_NULL => {
                _ = self.lone_i64(operands, DEREFERENCEABLE, "take")?
            }
            MdKind::ALIGN => {
                let align = Align::new(self.lone_i64(operands, "align", "takes")?);
                let align = align.or_fail("align metadata value must be a power of 2!")?;
                ensure!(align <= Align::MAX, "alignment is larger that implementation defined limit");
            }
            MdKind::CALLEE_TYPE => operands.iter().try_for_each(|&ty| self.callee_type(ty))?,
            MdKind::MMRA => self.relaxation_tags(node)?,
            MdKind::ANNOTATION => self.annotation(node)?,
            MdKind::CAPTURES => self.captured_components(operands)?,
            MdKind::ALLOC_TOKEN => {
                let &[name, has_pointer] = operands else {
                    return Err(fault!("!alloc_token must have 2 operands"));
                };
                ensure!(self.field_string(name).is_some(), "expected string");
                ensure!(self.field_int(has_pointer).is_some(), "expected integer constant");
            }
            _ => {}
        }
        Ok(())
    }

    fn lone_i64(&self, operands: &[Field], name: &str, takes: &str) -> Check<u64> {
        let &[operand] = operands else { return Err(fault!("{name} {takes} one operand!")) };
        let value = self.field_int(operand).filter(|value| value.bits() == 64).and_then(Int::to_u64);
        value.ok_or_else(|| fault!("{name} metadata value must be an i64!"))
    }

    fn accuracy(&self, operands: &[Field]) -> Check {
        let &[operand] = operands else { return Err(fault!("fpmath takes one operand!")) };
        let value = self.field_value(operand).or_fail("invalid fpmath accuracy!")?;
        let Some(&Constant::Float(bits)) = self.module.constant(value) else {
            return Err(fault!("invalid fpmath accuracy!"));
        };
        ensure!(self.module.type_of(value) == TypeId::FLOAT, "fpmath accuracy must have float type");
        let ulps = f32::from_bits(bits as u32);
        ensure!(ulps.is_finite() && ulps > 0.0, "fpmath accuracy not a positive number!");
        Ok(())
    }

    fn callee_type(&self, ty: Field) -> Check {
        let ty =
            self.field_node(ty).or_fail("The callee_type metadata must be a list of type metadata nodes")?;
        let &[offset, name] = self.node_operands(ty) else {
            return Err(fault!("Well-formed generalized type metadata must contain exactly two operands"));
        };
        let is_whole = self.field_int(offset).is_some_and(Int::is_zero);
        ensure!(is_whole, "The first operand of type metadata for functions must be zero");
        ensure!(
            self.field_string(name).is_some_and(|name| name.ends_with(b".generalized")),
            "Only generalized type metadata can be part of the callee_type metadata list"
        );
        Ok(())
    }

    /// The number of operands, if it is a tuple of nothing but strings.
    fn string_count(&self, node: Field) -> Option<usize> {
        let operands = self.module.metadata.tuple(node.as_ref()?)?;
        operands.iter().all(|&operand| self.field_string(operand).is_some()).then_some(operands.len())
    }

    fn relaxation_tags(&self, node: MetadataId) -> Check {
        let is_tag = |&field: &Field| self.string_count(field) == Some(2);
        let tags = self.module.metadata.tuple(node).or_fail("!mmra expected to be a metadata tuple")?;
        ensure!(
            is_tag(&Field::Ref(node)) || tags.iter().all(is_tag),
            "!mmra metadata tuple operand is not an MMRA tag"
        );
        Ok(())
    }

    fn annotation(&self, node: MetadataId) -> Check {
        let operands = self.module.metadata.tuple(node).or_fail("annotation must be a tuple")?;
        ensure!(!operands.is_empty(), "annotation must have at least one operand");
        let is_text =
            |&field: &Field| self.field_string(field).is_some() || self.string_count(field).is_some();
        ensure!(operands.iter().all(is_text), "operands must be a string or a tuple of strings");
        Ok(())
    }

    fn captured_components(&self, operands: &[Field]) -> Check {
        ensure!(!operands.is_empty(), "!captures metadata cannot be empty");
        for &operand in operands {
            let name = self.field_string(operand).or_fail("!captures metadata must be a list of strings")?;
            ensure!(
                CAPTURE_COMPONENTS.iter().any(|row| row.0.as_bytes() == name),
                "invalid entry in !captures metadata"
            );
        }
        Ok(())
    }

    pub(in crate::verify) fn function_attachments(&self) -> Check {
        self.module[self.current()].attachments.iter().try_for_each(|(kind, node)| {
            let check = match kind {
                MdKind::PROF => self.function_profile(node),
                MdKind::KCFI_TYPE => self.control_flow_type(node),
                _ => Ok(()),
            };
            check.map_err(|fault| self.point_at_node(fault, kind, node))
        })
    }

    fn control_flow_type(&self, node: MetadataId) -> Check {
        let &[hash] = self.node_operands(node) else {
            return Err(fault!("!kcfi_type must have exactly one operand"));
        };
        ensure!(hash != Field::Null, "!kcfi_type operand must not be null");
        ensure!(self.field_value(hash).is_some(), "expected a constant operand for !kcfi_type");
        let hash = self.field_int(hash).or_fail("expected a constant integer operand for !kcfi_type")?;
        ensure!(hash.bits() == 32, "expected a 32-bit integer constant operand for !kcfi_type");
        Ok(())
    }
}
