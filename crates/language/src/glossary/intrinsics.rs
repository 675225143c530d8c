//! Explanations of intrinsics. Those of reductions and VP intrinsics follow from the operation that they apply.

use irpad_ir::{Reduction, VpIntrinsic, VpOp};

use super::{Entry, Topic, dashed};

const ENABLED: &str = "A lane is enabled if `mask` sets it and its index is below `evl`.";

#[derive(Debug)]
pub struct IntrinsicEntry {
    pub text: String,
    /// As [`Entry::link`].
    pub link: Option<String>,
    pub parameters: Vec<&'static str>,
}

/// `name` has no type suffixes.
pub fn explain_intrinsic(name: &str) -> Option<IntrinsicEntry> {
    let link = |ending| Some(format!("LangRef.html#{}-{ending}", dashed(name)));
    if let Some(vp) = VpIntrinsic::named(name.as_bytes()) {
        let (text, mut parameters) = predicated(vp.op)?;
        parameters.extend(vp.mask.map(|_| "mask"));
        parameters.extend((vp.op == VpOp::Splice).then_some("first_evl"));
        parameters.push("evl");
        let is_singular = vp.op.pointer().is_some() || matches!(vp.op, VpOp::Reverse | VpOp::Splice);
        let link = link(if is_singular { "intrinsic" } else { "intrinsics" });
        return Some(IntrinsicEntry { text, link, parameters });
    }
    if let Some(&reduction) = Reduction::ALL.iter().find(|reduction| reduction.intrinsic() == name) {
        let has_start = matches!(reduction, Reduction::FAdd | Reduction::FMul);
        let what = if has_start { "`start` and all lanes" } else { "all lanes" };
        let parameters = ["start", "vector"][usize::from(!has_start)..].to_vec();
        return Some(IntrinsicEntry { text: reduces(what, reduction)?, link: link("intrinsic"), parameters });
    }
    let entry = plain(name)?;
    Some(IntrinsicEntry { text: entry.text.into(), link: entry.link(), parameters: parameters(entry) })
}

fn plain(name: &str) -> Option<Entry> {
    Topic::Intrinsic.find(name.strip_prefix("llvm.")?)
}

fn parameters(entry: Entry) -> Vec<&'static str> {
    entry.parameters.split_terminator(',').collect()
}

/// The name, the entry and the operands of what is done to each lane.
fn lane_operation(op: VpOp) -> Option<(&'static str, Entry, Vec<&'static str>)> {
    let (opcode, operands): (_, &[_]) = match op {
        VpOp::Call(name) => return plain(name).map(|entry| (name, entry, parameters(entry))),
        VpOp::FNeg => ("fneg", &["value"]),
        VpOp::Binary(op) => (op.keyword(), &["a", "b"]),
        VpOp::Cast(op) => (op.keyword(), &["value"]),
        VpOp::ICmp => ("icmp", &["a", "b", "predicate"]),
        VpOp::FCmp => ("fcmp", &["a", "b", "predicate"]),
        _ => return None,
    };
    Some((opcode, Topic::Instruction.find(opcode)?, operands.to_vec()))
}

fn reduces(what: &str, reduction: Reduction) -> Option<String> {
    let is_ordered = matches!(reduction, Reduction::FAdd | Reduction::FMul);
    let order = if is_ordered { ", in order unless the call has `reassoc`" } else { "" };
    Some(format!("Joins {what} into one value with `{}`{order}.", lane_operation(reduction.step())?.0))
}

/// The explanation, and the parameters before the mask.
fn predicated(op: VpOp) -> Option<(String, Vec<&'static str>)> {
    const LOADS: &str = "Disabled lanes touch no memory, and are poison.";
    const STORES: &str = "Disabled lanes touch no memory.";
    const CHOOSES: &str =
        "Takes each lane below `evl` from `a` where the condition is set, and else from `b`.";
    let (does, rest, parameters): (&str, &str, &[_]) = match op {
        VpOp::FNeg | VpOp::Binary(_) | VpOp::Cast(_) | VpOp::ICmp | VpOp::FCmp | VpOp::Call(_) => {
            let (name, Entry { text, .. }, parameters) = lane_operation(op)?;
            let rest = "Disabled lanes are poison, and their operands do not matter.";
            return Some((format!("`{name}` in each enabled lane. {text}\n{ENABLED} {rest}"), parameters));
        }
        VpOp::Reduce(reduction) => (
            &reduces("`start` and the enabled lanes", reduction)?,
            "With none enabled, the result is `start`.",
            &["start", "vector"],
        ),
        VpOp::Select | VpOp::Merge => {
            let rest = if op == VpOp::Merge { "come from `b`" } else { "are poison" };
            return Some((format!("{CHOOSES} Lanes from `evl` on {rest}."), vec!["condition", "a", "b"]));
        }
        VpOp::Load => ("Loads the enabled lanes of the vector at an address.", LOADS, &["address"]),
        VpOp::LoadFirstFault => (
            "Loads the enabled lanes, but may stop early: only the first lane can fault. It also gives how many lanes it read.",
            LOADS,
            &["address"],
        ),
        VpOp::StridedLoad => {
            ("Loads each enabled lane `i` from `address + i * stride` bytes.", LOADS, &["address", "stride"])
        }
        VpOp::Gather => ("Loads each enabled lane from its own address.", LOADS, &["addresses"]),
        VpOp::Store => {
            ("Stores the enabled lanes to the vector at an address.", STORES, &["value", "address"])
        }
        VpOp::StridedStore => (
            "Stores each enabled lane `i` to `address + i * stride` bytes.",
            STORES,
            &["value", "address", "stride"],
        ),
        VpOp::Scatter => (
            "Stores each enabled lane to its own address, the lowest lane first.",
            STORES,
            &["value", "addresses"],
        ),
        VpOp::CountTrailingZeros => (
            "The index of the first enabled lane that is not zero.",
            "If there is none, the result is `evl`, or poison if the flag is set.",
            &["vector", "zero_is_poison"],
        ),
        VpOp::Reverse => (
            "Reverses the first `evl` lanes, not the whole vector.",
            "Disabled lanes of the result are poison.",
            &["vector"],
        ),
        VpOp::Splice => (
            "Joins `first_evl` lanes of `a` to `evl` lanes of `b`, and takes lanes from `offset` on. A negative offset counts back from the join.",
            "Disabled lanes of the result are poison.",
            &["a", "b", "offset"],
        ),
    };
    Some((format!("{does}\n{ENABLED} {rest}"), parameters.to_vec()))
}
