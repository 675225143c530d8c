//! Alias scopes and access groups.

use crate::MetadataId;
use crate::metadata::Field;
use crate::verify::calls::CallSite;
use crate::verify::{Check, OrFail, Verifier};

impl Verifier<'_> {
    pub(super) fn scope_list(&mut self, list: MetadataId) -> Check {
        for &scope in self.node_operands(list) {
            let scope = self.field_node(scope).or_fail("scope list must consist of MDNodes")?;
            self.report(self.module.metadata.span(scope), |this| this.scope(scope));
        }
        Ok(())
    }

    fn scope(&self, scope: MetadataId) -> Check {
        let is_string = |&field: &Field| self.field_string(field).is_some();
        let is_identity = |field: &Field, node| *field == Field::Ref(node) || is_string(field);
        let operands = self.node_operands(scope);
        ensure!(matches!(operands.len(), 2 | 3), "scope must have two or three operands");
        ensure!(is_identity(&operands[0], scope), "first scope operand must be self-referential or string");
        ensure!(operands.get(2).is_none_or(is_string), "third scope operand must be string (if used)");
        let domain = self.field_node(operands[1]).or_fail("second scope operand must be MDNode")?;
        let operands = self.node_operands(domain);
        ensure!(matches!(operands.len(), 1 | 2), "domain must have one or two operands");
        ensure!(is_identity(&operands[0], domain), "first domain operand must be self-referential or string");
        ensure!(operands.get(1).is_none_or(is_string), "second domain operand must be string (if used)");
        Ok(())
    }

    pub(in crate::verify) fn scope_declaration(&mut self, site: CallSite) -> Check {
        let list = self
            .field_node(site.args[0].as_metadata().into())
            .or_fail("!id.scope.list must point to an MDNode")?;
        ensure!(
            self.node_operands(list).len() == 1,
            "!id.scope.list must point to a list with a single scope"
        );
        self.scope_list(list)
    }

    /// One group, or a list of them.
    pub(super) fn access_groups(&self, node: MetadataId) -> Check {
        for &group in self.node_operands(node) {
            let group = self.field_node(group).or_fail("Access scope list must consist of MDNodes")?;
            let is_group = self
                .module
                .metadata
                .node(group)
                .is_some_and(|group| group.distinct && group.fields.is_empty());
            ensure!(is_group, "Access scope list contains invalid access scope");
        }
        Ok(())
    }
}
