//! The bundles of `llvm.assume`, whose tags are attributes.

use crate::attributes::{Payload, Places};
use crate::verify::calls::CallSite;
use crate::verify::{Check, OrFail, Verifier};
use crate::{AttrKind, Value};

impl Verifier<'_> {
    pub(super) fn assumptions(&self, site: CallSite) -> Check {
        ensure!(
            site.call.bundles.is_empty() || site.constant_arg(0) == Some(1),
            "assume with operand bundles must have i1 true condition"
        );
        for (tag, operands) in site.bundles() {
            self.assumption(tag, operands)?;
            // LLVM reads no further.
            if tag == "ignore" {
                break;
            }
        }
        Ok(())
    }

    fn assumption(&self, tag: &str, operands: &[Value]) -> Check {
        let is_pointer = |&value: &Value| self.types.is_pointer(self.module.type_of(value));
        let is_int = |&value: &Value| self.types.is_int(self.module.type_of(value));
        match tag {
            "separate_storage" => {
                ensure!(operands.len() == 2, "separate_storage assumptions should have 2 arguments");
                ensure!(
                    operands.iter().all(is_pointer),
                    "arguments to separate_storage assumptions should be pointers"
                );
                return Ok(());
            }
            "align" => {
                ensure!(matches!(operands.len(), 2 | 3), "alignment assumptions should have 2 or 3 arguments")
            }
            "dereferenceable" => {
                ensure!(operands.len() == 2, "dereferenceable assumptions should have 2 arguments")
            }
            _ => return self.assumed_attribute(tag, operands),
        }
        ensure!(is_pointer(&operands[0]), "first argument should be a pointer");
        ensure!(is_int(&operands[1]), "second argument should be an integer");
        ensure!(operands.get(2).is_none_or(is_int), "third argument should be an integer if present");
        Ok(())
    }

    fn assumed_attribute(&self, tag: &str, operands: &[Value]) -> Check {
        let kind = match tag {
            "ignore" => None,
            _ => Some(
                AttrKind::from_keyword(tag)
                    .filter(|kind| !kind.is_newer_than_22())
                    .or_fail("tags must be valid attribute names")?,
            ),
        };
        ensure!(operands.len() <= 2, "too many arguments");
        let Some(kind) = kind else { return Ok(()) };
        if !matches!(kind.payload(), Payload::None | Payload::Type | Payload::Range | Payload::Initializes) {
            ensure!(operands.len() == 2, "this attribute should have 2 arguments");
            let is_number = self.module.as_int(operands[1]).is_some();
            ensure!(is_number, "the second argument should be a constant integral value");
        } else if kind.places().contains(Places::PARAM) {
            ensure!(operands.len() == 1, "this attribute should have one argument");
        } else {
            ensure!(operands.is_empty(), "this attribute has no argument");
        }
        Ok(())
    }
}
