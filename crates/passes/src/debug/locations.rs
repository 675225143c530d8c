//! Source locations for what stands at no single place in the source.

use irpad_ir::metadata::{Field, Key, Node, NodeKind};
use irpad_ir::{MetadataId, Module};
use irpad_source::Span;

use super::{chain, field};

/// Line 0 of a scope.
fn blank(scope: Field, inlined_at: Field) -> Node {
    let fields = NodeKind::Location.fields().iter().map(|(_, spec)| spec.default).collect();
    let mut node = Node { kind: NodeKind::Location, distinct: false, fields };
    node.set(Key::Scope, scope);
    node.set(Key::InlinedAt, inlined_at);
    node
}

pub(crate) fn without_line(module: &mut Module, location: MetadataId) -> MetadataId {
    let node = blank(field(module, location, Key::Scope), field(module, location, Key::InlinedAt));
    module.metadata.add_node(node, Span::default())
}

/// The scopes around a location, from its own out to its subprogram.
pub(crate) fn scopes(module: &Module, location: MetadataId) -> Vec<MetadataId> {
    let mut scopes = Vec::new();
    for scope in chain(module, field(module, location, Key::Scope).as_ref(), Key::Scope) {
        scopes.push(scope);
        if module.metadata.kind_of(scope) == Some(NodeKind::Subprogram) {
            break;
        }
    }
    scopes
}

/// What two locations have in common: from the outermost call in, as long as both are in the same subprogram.
pub(crate) fn merge(module: &mut Module, first: MetadataId, second: MetadataId) -> MetadataId {
    if first == second {
        return first;
    }
    let [ours, theirs] = [first, second].map(|id| Vec::from_iter(chain(module, Some(id), Key::InlinedAt)));
    let mut merged = None;
    for (&one, &other) in ours.iter().rev().zip(theirs.iter().rev()) {
        merged = match common_part(module, one, other, merged.into()) {
            // A shared call site stays itself, as it may be distinct.
            Some(_) if one == other => Some(one),
            Some(node) => Some(module.metadata.add_node(node, Span::default())),
            None => break,
        };
    }
    merged.unwrap_or_else(|| without_line(module, first))
}

fn common_part(module: &mut Module, one: MetadataId, other: MetadataId, inlined_at: Field) -> Option<Node> {
    let (ours, theirs) = (scopes(module, one), scopes(module, other));
    let (&scope, _) = ours.iter().rev().zip(theirs.iter().rev()).take_while(|(a, b)| a == b).last()?;
    let mut node = blank(Field::Ref(scope), inlined_at);
    let files = [ours[0], theirs[0]].map(|scope| field(module, scope, Key::File));
    if files != [field(module, scope, Key::File); 2] {
        let (in_file, place) = scope_at_same_place(module, [(one, &ours), (other, &theirs)])?;
        node.set(Key::Scope, Field::Ref(moved_into(module, in_file, scope)?));
        if files != [field(module, in_file, Key::File); 2] {
            node.set(Key::Line, place[1]);
            node.set(Key::Column, place[2]);
            return Some(node);
        }
    }
    let is_shared = |key: &Key| field(module, one, *key) == field(module, other, *key);
    let place = [Key::Line, Key::Column].into_iter().take_while(is_shared);
    for key in place.chain([Key::IsImplicitCode].into_iter().filter(is_shared)) {
        node.set(key, field(module, one, key));
    }
    // Of two key instructions on one line, the lower rank wins, and then the lower group.
    let atoms =
        [one, other].map(|id| [Key::AtomRank, Key::AtomGroup].map(|key| field(module, id, key).as_int()));
    let atom = atoms.into_iter().filter(|[_, group]| *group > Some(0)).min();
    if let Some([Some(rank), Some(group)]) = atom.filter(|_| is_shared(&Key::Line)) {
        node.set(Key::AtomRank, Field::Int(rank));
        node.set(Key::AtomGroup, Field::Int(group));
    }
    Some(node)
}

/// For locations in included files: the innermost scope of the first at whose file, line and column the second has
/// a scope too.
fn scope_at_same_place(
    module: &Module,
    both: [(MetadataId, &[MetadataId]); 2],
) -> Option<(MetadataId, [Field; 3])> {
    let [ours, theirs] = both.map(|(mut placed, scopes)| {
        Vec::from_iter(scopes.iter().map(|&scope| {
            // A `DILexicalBlockFile` has no line of its own.
            if field(module, scope, Key::Line) != Field::Null {
                placed = scope;
            }
            let [line, column] =
                [Key::Line, Key::Column].map(|key| field(module, placed, key).as_int().unwrap_or(0));
            (scope, [field(module, scope, Key::File), Field::Int(line), Field::Int(column)])
        }))
    });
    theirs.iter().find_map(|wanted| {
        ours.iter()
            .find(|&found| found == wanted)
            .or_else(|| ours.iter().find(|found| found.1 == wanted.1))
            .copied()
    })
}

/// A block like `scope` right inside `parent`.
fn moved_into(module: &mut Module, scope: MetadataId, parent: MetadataId) -> Option<MetadataId> {
    let mut node = module.metadata.node(scope)?.clone();
    if scope == parent || node.kind == NodeKind::Subprogram {
        return Some(scope);
    }
    node.distinct = false;
    node.set(Key::Scope, Field::Ref(parent));
    Some(module.metadata.add_node(node, Span::default()))
}
