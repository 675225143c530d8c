//! `!llvm.module.flags`: each is a behaviour for the linker, a name and a value.

use rustc_hash::FxHashMap;

use crate::metadata::Field;
use crate::verify::{Check, OrFail, Verifier};
use crate::{MetadataId, Through};

const ERROR: u64 = 1;
const REQUIRE: u64 = 3;
const APPEND: u64 = 5;
const APPEND_UNIQUE: u64 = 6;
const MAX: u64 = 7;
const MIN: u64 = 8;

#[derive(Default)]
struct Flags<'m> {
    /// By name, each flag and its value.
    values: FxHashMap<&'m [u8], (MetadataId, Field)>,
    /// Each `require` flag, with the name and the value that it asks for.
    requirements: Vec<(MetadataId, &'m [u8], Field)>,
}

impl<'m> Verifier<'m> {
    pub(super) fn module_flags(&mut self) {
        let (module, mut flags) = (self.module, Flags::default());
        for &flag in module.named_metadata("llvm.module.flags") {
            self.report(module.metadata.span(flag), |this| this.module_flag(flag, &mut flags));
        }
        let pair = ["aarch64-elf-pauthabi-platform", "aarch64-elf-pauthabi-version"];
        if let [Some(&(flag, _)), None] | [None, Some(&(flag, _))] =
            pair.map(|name| flags.values.get(name.as_bytes()).filter(|flag| self.field_int(flag.1).is_some()))
        {
            let fault =
                fault!("either both or no '{}' and '{}' module flags must be present", pair[0], pair[1]);
            self.faults.push(fault.at(module.metadata.span(flag)));
        }
        for &(flag, name, wanted) in &flags.requirements {
            self.report(module.metadata.span(flag), |_| {
                let found = flags
                    .values
                    .get(name)
                    .or_fail("invalid requirement on flag, flag is not present in module")?;
                ensure!(
                    found.1 == wanted,
                    "invalid requirement on flag, flag does not have the required value"
                );
                Ok(())
            });
        }
    }

    fn module_flag(&mut self, flag: MetadataId, flags: &mut Flags<'m>) -> Check {
        let &[behaviour, name, value] = self.node_operands(flag) else {
            return Err(fault!("incorrect number of operands in module flag"));
        };
        let behaviour = (self.field_int(behaviour))
            .or_fail("invalid behavior operand in module flag (expected constant integer)")?;
        let behaviour = (behaviour.to_u64().filter(|behaviour| (ERROR..=MIN).contains(behaviour)))
            .or_fail("invalid behavior operand in module flag (unexpected constant)")?;
        let name = self
            .field_string(name)
            .or_fail("invalid ID operand in module flag (expected metadata string)")?;
        match behaviour {
            MIN => ensure!(
                self.field_int(value).is_some_and(|value| !value.is_negative()),
                "invalid value for 'min' module flag (expected constant non-negative integer)"
            ),
            MAX => ensure!(
                self.field_int(value).is_some(),
                "invalid value for 'max' module flag (expected constant integer)"
            ),
            APPEND | APPEND_UNIQUE => ensure!(
                self.field_node(value).is_some(),
                "invalid value for 'append'-type module flag (expected a metadata node)"
            ),
            _ => {}
        }
        if behaviour == REQUIRE {
            let Some(&[other, wanted]) = value.as_ref().map(|pair| self.node_operands(pair)) else {
                return Err(fault!("invalid value for 'require' module flag (expected metadata pair)"));
            };
            let other = (self.field_string(other)).or_fail(
                "invalid value for 'require' module flag (first value operand should be a string)",
            )?;
            flags.requirements.push((flag, other, wanted));
        } else if let Some(&(first, _)) = flags.values.get(name) {
            let fault = fault!("module flag identifiers must be unique (or of 'require' type)");
            return Err(fault.note_at(self.module.metadata.span(first), "the first of this name is here"));
        } else {
            flags.values.insert(name, (flag, value));
        }
        self.flag_value(&String::from_utf8_lossy(name), value)
    }

    fn flag_value(&mut self, name: &str, value: Field) -> Check {
        let module = self.module;
        match (name, value) {
            ("wchar_size" | "SemanticInterposition", _) => {
                ensure!(
                    self.field_int(value).is_some(),
                    "{name} metadata requires constant integer argument"
                );
            }
            ("Linker Options", _) => {
                let is_upgraded = module
                    .names
                    .get("llvm.linker.options")
                    .is_some_and(|name| module.metadata.named.contains_key(&name));
                ensure!(is_upgraded, "'Linker Options' named metadata no longer supported");
            }
            ("CG Profile", Field::Ref(list)) => {
                for &edge in self.node_operands(list) {
                    self.report(module.metadata.span(self.field_node(edge).unwrap_or(list)), |this| {
                        this.call_graph_edge(edge)
                    });
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn call_graph_edge(&self, edge: Field) -> Check {
        let Some(&[caller, callee, count]) = edge.as_ref().map(|edge| self.node_operands(edge)) else {
            return Err(fault!("expected a MDNode triple"));
        };
        for end in [caller, callee] {
            let function = self
                .field_value(end)
                .and_then(|end| self.as_function(self.module.base_pointer(end, Through::ZeroOffsets)));
            ensure!(end == Field::Null || function.is_some(), "expected a Function or null");
        }
        let is_count =
            self.field_value(count).is_some_and(|count| self.types.is_int(self.module.type_of(count)));
        ensure!(is_count, "expected an integer constant");
        Ok(())
    }
}
