//! `!nvvm.annotations`, most of which became attributes. Each node is a global, then keys and values.

use irpad_ir::metadata::Field;
use irpad_ir::{AttrKind, Attribute, CallingConv, GlobalId, MetadataId, Module};
use rustc_hash::FxHashSet;

use super::fields::{field_int, field_text};

pub fn upgrade(module: &mut Module) {
    let Some(name) =
        module.names.get("nvvm.annotations").filter(|name| module.metadata.named.contains_key(name))
    else {
        return;
    };
    module.unique_metadata();
    let mut seen = FxHashSet::default();
    let nodes = std::mem::take(&mut module.metadata.named[&name].nodes);
    let kept = nodes
        .into_iter()
        .filter(|&node| seen.insert(node))
        .filter_map(|node| remainder(module, node))
        .collect();
    module.metadata.named[&name].nodes = kept;
}

/// Applies what it can of a node, and returns a node of the rest.
fn remainder(module: &mut Module, node: MetadataId) -> Option<MetadataId> {
    let fields = module.metadata.tuple(node)?.to_vec();
    let (&subject, pairs) = fields.split_first()?;
    let global = module.metadata.value(subject.as_ref()?)?.as_global()?;
    let mut is_applied = |pair: &[Field]| match *pair {
        [key, value] if module[global].as_function().is_some() => apply(module, global, key, value).is_some(),
        _ => false,
    };
    let rest: Vec<_> = pairs.chunks(2).filter(|pair| !is_applied(pair)).flatten().copied().collect();
    let span = module.metadata.span(node);
    (!rest.is_empty()).then(|| module.metadata.add_tuple([subject].into_iter().chain(rest), span))
}

fn apply(module: &mut Module, function: GlobalId, key: Field, value: Field) -> Option<()> {
    let key = field_text(module, key)?;
    if key == "grid_constant" {
        for field in module.metadata.tuple(value.as_ref()?)?.to_vec() {
            let position = field_int(module, field)?;
            add_at(module, function, position, Attribute::string("nvvm.grid_constant", ""))?;
        }
        return Some(());
    }
    let number = field_int(module, value)?;
    let (name, text) = match &*key {
        "kernel" if number == 0 => return Some(()),
        "kernel" => {
            module.function_mut(function).convention = CallingConv::from_keyword("ptx_kernel")?;
            return Some(());
        }
        "align" => {
            // LLVM rounds down to a power of two.
            let bytes = 1 << (number & 0xffff).checked_ilog2()?;
            return add_at(module, function, number >> 16, Attribute::Int(AttrKind::StackAlignment, bytes));
        }
        "maxclusterrank" | "cluster_max_blocks" => ("nvvm.maxclusterrank".to_owned(), number.to_string()),
        "minctasm" | "maxnreg" => (format!("nvvm.{key}"), number.to_string()),
        _ => with_dimension(module, function, &key, number)?,
    };
    let set = module.function(function).attributes.function;
    module.function_mut(function).attributes.function =
        module.attributes.with(set, Attribute::string(name, text));
    Some(())
}

/// `maxntidy` sets the second number of `"nvvm.maxntid"="x,y,z"`. Those before it default to 1.
fn with_dimension(module: &Module, function: GlobalId, key: &str, size: u64) -> Option<(String, String)> {
    let words = super::pattern::captures("{maxntid,reqntid}{x,y,z} {cluster_dim}_{x,y,z}", key)?;
    let (name, dimension) = (format!("nvvm.{}", words[0]), "xyz".find(words[1])?);
    let known =
        module.attributes.string(module.function(function).attributes.function, &name).unwrap_or_default();
    let known = String::from_utf8_lossy(known);
    let mut sizes: Vec<_> = known.split_terminator(',').take(3).map(|size| size.trim().to_owned()).collect();
    sizes.resize(sizes.len().max(dimension + 1), "1".to_owned());
    sizes[dimension] = size.to_string();
    Some((name, sizes.join(",")))
}

/// The result is at position 0, and the first parameter at 1.
fn add_at(module: &mut Module, function: GlobalId, position: u64, attribute: Attribute) -> Option<()> {
    let mut list = module.function(function).attributes.clone();
    match usize::try_from(position).ok()?.checked_sub(1) {
        None => list.ret = module.attributes.with(list.ret, attribute),
        Some(index) if index >= module.function(function).arguments.len() => return None,
        Some(index) => list.set_param(index, module.attributes.with(list.param(index), attribute)),
    }
    module.function_mut(function).attributes = list;
    Some(())
}
