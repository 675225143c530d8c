//! Writes the intrinsic tables from LLVM's definitions. `irpad_ir::intrinsics::table` describes the format.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::llvm::Llvm;
use crate::process::{Run, root};

pub const FOLDER: &str = "crates/ir/src/intrinsics/tables";

pub fn generate() -> Result<()> {
    let llvm = Llvm::find()?;
    let include = llvm.include_folder()?;
    let definitions = include.join("llvm/IR/Intrinsics.td");
    let json = llvm.tool("llvm-tblgen").arg("--dump-json").arg("-I").arg(include).arg(definitions).read()?;
    let records: Value = serde_json::from_str(&json)?;
    let records = Record { all: &records, fields: &records };

    let mut targets: BTreeMap<&str, BTreeMap<String, Record>> = BTreeMap::new();
    for intrinsic in records.of_class("Intrinsic") {
        let target = Some(intrinsic.text("TargetPrefix")).filter(|prefix| !prefix.is_empty());
        targets.entry(target.unwrap_or("generic")).or_default().insert(name(intrinsic), intrinsic);
    }
    let defaults: Vec<_> =
        records.of_class("IntrinsicProperty").filter(|p| p.int("IsDefault") == 1).collect();
    let folder = root().join(FOLDER);
    fs::create_dir_all(&folder)?;
    for (target, intrinsics) in &targets {
        fs::write(folder.join(format!("{target}.txt")), table(intrinsics, &defaults)?)?;
        println!("{target}: {} intrinsics", intrinsics.len());
    }
    Ok(())
}

/// One TableGen record, with the dump in which its references resolve.
#[derive(Clone, Copy)]
struct Record<'a> {
    all: &'a Value,
    fields: &'a Value,
}

impl<'a> Record<'a> {
    fn named(self, name: &Value) -> Self {
        Self { fields: &self.all[name.as_str().unwrap_or_default()], ..self }
    }

    fn of_class(self, class: &str) -> impl Iterator<Item = Self> {
        self.all["!instanceof"][class].as_array().into_iter().flatten().map(move |name| self.named(name))
    }

    fn record(self, field: &str) -> Self {
        self.named(&self.fields[field]["def"])
    }

    fn records(self, field: &str) -> impl Iterator<Item = Self> {
        self.fields[field].as_array().into_iter().flatten().map(move |item| self.named(&item["def"]))
    }

    fn text(self, field: &str) -> &'a str {
        self.fields[field].as_str().unwrap_or_default()
    }

    fn int(self, field: &str) -> i64 {
        self.fields[field].as_i64().unwrap_or_default()
    }

    fn name(self) -> &'a str {
        self.text("!name")
    }

    fn is_a(self, class: &str) -> bool {
        self.fields["!superclasses"].as_array().is_some_and(|classes| classes.iter().any(|c| c == class))
    }
}

fn name(intrinsic: Record) -> String {
    match intrinsic.text("LLVMName") {
        "" => intrinsic.name().replacen("int", "llvm", 1).replace('_', "."),
        name => name.to_owned(),
    }
}

fn table(intrinsics: &BTreeMap<String, Record>, defaults: &[Record]) -> Result<String> {
    let mut attribute_sets = Vec::new();
    let mut rows = String::new();
    for (name, &intrinsic) in intrinsics {
        let mut properties: Vec<_> = intrinsic.records("IntrProperties").collect();
        if intrinsic.int("DisableDefaultAttributes") == 0 {
            properties.extend(defaults);
        }
        let attributes = function_attributes(&properties).context(name.clone())?;
        let set = attribute_sets.iter().position(|set| *set == attributes).unwrap_or_else(|| {
            attribute_sets.push(attributes);
            attribute_sets.len() - 1
        });
        writeln!(rows, "{name} #{set} {}", signature(intrinsic, &properties).context(name.clone())?)?;
    }
    let mut table = "! Written by `cargo xtask tables` from LLVM 22's intrinsic definitions.\n".to_owned();
    for (number, set) in attribute_sets.iter().enumerate() {
        writeln!(table, "{}", format!("#{number} {set}").trim_end())?;
    }
    Ok(table + &rows)
}

fn signature(intrinsic: Record, properties: &[Record]) -> Result<String> {
    let all_types: Vec<_> = intrinsic.records("RetTypes").chain(intrinsic.records("ParamTypes")).collect();
    // References count only the `any` types, but a vector of pointers is a part of the name too.
    let slots: Vec<_> = (all_types.iter())
        .filter(|ty| ty.is_a("LLVMAnyType") || ty.is_a("LLVMMatchTypeNextArg"))
        .enumerate()
        .filter_map(|(slot, ty)| ty.is_a("LLVMAnyType").then_some(slot))
        .collect();
    let patterns = |field| intrinsic.records(field).map(|ty| pattern(ty, &slots)).collect::<Result<Vec<_>>>();

    let results = patterns("RetTypes")?;
    let mut words = vec![if results.is_empty() { "void".to_owned() } else { results.join(",") }];
    words.extend(patterns("ParamTypes")?);
    for &property in properties.iter().filter(|property| property.fields.get("ArgNo").is_some()) {
        if let Some(attribute) = value_attribute(property)? {
            write!(words[property.int("ArgNo") as usize], "+{attribute}")?;
        }
    }
    Ok(words.join(" "))
}

fn pattern(ty: Record, slots: &[usize]) -> Result<String> {
    if ty.is_a("LLVMQualPointerType") {
        return Ok(format!("p{}", ty.fields["Sig"][1].as_u64().unwrap_or(0)));
    }
    if !ty.is_a("LLVMMatchType") {
        return value_type(ty.record("VT"));
    }
    let slot = slots[ty.int("Number") as usize];
    let encoding: Vec<i64> = serde_json::from_value(ty.fields["Sig"].clone())?;
    let relation = ty.of_class("IIT_Base").find(|code| code.int("Number") == encoding[0]);
    Ok(match relation.map_or("", Record::name) {
        "IIT_ARG" => format!("same:{slot}"),
        "IIT_EXTEND_ARG" => format!("wider:{slot}"),
        "IIT_TRUNC_ARG" => format!("narrower:{slot}"),
        "IIT_VEC_ELEMENT" => format!("element:{slot}"),
        "IIT_VEC_OF_BITCASTS_TO_INT" => format!("bits:{slot}"),
        "IIT_VEC_OF_ANYPTRS_TO_ELT" => format!("pointers:{slot}"),
        "IIT_SUBDIVIDE2_ARG" => format!("split:{slot}:2"),
        "IIT_SUBDIVIDE4_ARG" => format!("split:{slot}:4"),
        "IIT_ONE_NTH_ELTS_VEC_ARG" => format!("part:{slot}:{}", encoding[2]),
        "IIT_SAME_VEC_WIDTH_ARG" => format!("lanes:{slot}:{}", lane_pattern(ty, &encoding[2..], slots)?),
        other => bail!("unknown relation between types: {other}"),
    })
}

/// TableGen keeps only the encoding of a lane's type, so this finds the type that has it.
fn lane_pattern(records: Record, encoding: &[i64], slots: &[usize]) -> Result<String> {
    let encoding = Value::from(encoding);
    let lane = records.of_class("LLVMType").find(|ty| ty.fields["Sig"] == encoding);
    pattern(lane.context("unknown lane type")?, slots)
}

fn value_type(vt: Record) -> Result<String> {
    if vt.int("isVector") == 1 {
        let scale = if vt.int("isScalable") == 1 { "nx" } else { "" };
        return Ok(format!("{scale}v{}{}", vt.int("nElem"), value_type(vt.record("ElementType"))?));
    }
    let word = match vt.name() {
        "Any" => "any",
        "iAny" => "anyint",
        "fAny" => "anyfloat",
        "vAny" => "anyvector",
        "pAny" => "anyptr",
        "isVoid" => "...",
        "OtherVT" => "{}",
        "MetadataVT" => "metadata",
        "x86mmx" => "v1i64",
        "externref" => "p10",
        "funcref" => "p20",
        // LLVM 22 has no encoding for this type, and reads it as the end of the signature.
        "exnref" => "void",
        name @ ("token" | "x86amx" | "aarch64svcount") => name,
        name if vt.int("isInteger") == 1 || vt.int("isFP") == 1 => name,
        name => bail!("unknown value type {name}"),
    };
    Ok(word.to_owned())
}

fn value_attribute(property: Record) -> Result<Option<String>> {
    let class = property.fields["!superclasses"][1].as_str().unwrap_or_default();
    Ok(Some(match class {
        "ArgInfo" => return Ok(None),
        "Align" => format!("align:{}", property.int("Align")),
        "Dereferenceable" => format!("dereferenceable:{}", property.int("Bytes")),
        "Range" => format!("range:{}:{}", property.int("Lower"), property.int("Upper")),
        "NoCapture" | "NoAlias" | "NoUndef" | "NonNull" | "Returned" | "ImmArg" | "ReadOnly"
        | "WriteOnly" | "ReadNone" => class.to_lowercase(),
        _ => bail!("unknown property {class}"),
    }))
}

fn function_attributes(properties: &[Record]) -> Result<String> {
    let has = |name| properties.iter().any(|property| property.name() == name);
    let mut words = Vec::new();
    let mut memory = [READ | WRITE; LOCATIONS.len()];
    for &property in properties.iter().filter(|property| property.fields.get("ArgNo").is_none()) {
        if let Some(allowed) = memory_limit(property) {
            memory = std::array::from_fn(|location| memory[location] & allowed[location]);
            continue;
        }
        match property.name() {
            "Commutative" | "Throws" | "IntrHasSideEffects" => {}
            name => words.push(name.strip_prefix("Intr").context(name.to_owned())?.to_lowercase()),
        }
    }
    if !has("Throws") {
        words.push("nounwind".to_owned());
    }
    words.sort();
    words.dedup();
    let has_other_effects = has("IntrHasSideEffects") && memory == [0; LOCATIONS.len()];
    if memory != [READ | WRITE; LOCATIONS.len()] && !has_other_effects {
        words.push(format!("memory:{}", memory.map(|access| access.to_string()).concat()));
    }
    Ok(words.join(" "))
}

const READ: u8 = 1;
const WRITE: u8 = 2;
const LOCATIONS: [&str; 6] = ["ArgMem", "InaccessibleMem", "ErrnoMem", "Other", "TargetMem0", "TargetMem1"];

/// What a property still allows at each location, if it is about memory.
fn memory_limit(property: Record) -> Option<[u8; LOCATIONS.len()]> {
    let listed: Vec<_> = property.records("MemLoc").map(Record::name).collect();
    let (free, elsewhere): (&[&str], u8) = match property.name() {
        "IntrNoMem" => (&[], 0),
        "IntrReadMem" => (&[], READ),
        "IntrWriteMem" => (&[], WRITE),
        "IntrArgMemOnly" => (&["ArgMem"], 0),
        "IntrInaccessibleMemOnly" => (&["InaccessibleMem"], 0),
        "IntrInaccessibleMemOrArgMemOnly" => (&["ArgMem", "InaccessibleMem"], 0),
        _ if property.is_a("IntrRead") => (&listed, WRITE),
        _ if property.is_a("IntrWrite") => (&listed, READ),
        _ => return None,
    };
    Some(LOCATIONS.map(|location| if free.contains(&location) { READ | WRITE } else { elsewhere }))
}
