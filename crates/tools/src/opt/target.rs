//! What `-mtriple`, `-data-layout`, `-mcpu` and `-mattr` do to the module.

use irpad_ir::{Attribute, Module};
use irpad_target::{Arch, Target, Triple};

/// An empty text means that the flag was not given.
#[derive(Default)]
pub(super) struct TargetFlags {
    triple: String,
    pub layout: String,
    cpu: String,
    features: String,
}

impl TargetFlags {
    pub fn new<'a>(triple: &str, layout: &str, cpu: &str, features: impl Iterator<Item = &'a str>) -> Self {
        let signed = |feature: &str| {
            let sign = if feature.starts_with(['+', '-']) { "" } else { "+" };
            format!("{sign}{}", feature.to_ascii_lowercase())
        };
        let features =
            features.filter(|feature| !feature.is_empty()).map(signed).collect::<Vec<_>>().join(",");
        let triple = if triple.is_empty() { String::new() } else { Triple::normalized(triple).to_string() };
        Self { triple, layout: layout.into(), cpu: cpu.into(), features }
    }

    pub fn for_arch(&self, arch: Option<Arch>) -> Target<'_> {
        Target { arch, cpu: &self.cpu, features: &self.features }
    }

    fn triple(&self, written: &str) -> Triple {
        Triple::new(if self.triple.is_empty() { written } else { &self.triple })
    }

    /// The layout to use in place of the one that the text has, given the text's triple and layout.
    pub fn data_layout(&self, triple: &str, layout: &str) -> Option<String> {
        if !self.layout.is_empty() {
            return Some(self.layout.clone());
        }
        self.triple(triple).data_layout("").filter(|_| layout.is_empty())
    }

    /// Sets the triple and, if that names an architecture, each function's processor and features.
    pub fn apply(&self, module: &mut Module) -> Result<Triple, String> {
        let triple = self.triple(&module.triple);
        module.triple = triple.to_string();
        match (triple.arch(), triple.arch_name()) {
            (Some(_), _) => self.describe_functions(module),
            (None, "" | "unknown") => {}
            (None, name) => return Err(format!("unrecognized architecture '{name}' provided.")),
        }
        Ok(triple)
    }

    fn describe_functions(&self, module: &mut Module) {
        if self.cpu.is_empty() && self.features.is_empty() {
            return;
        }
        for function in module.functions().collect::<Vec<_>>() {
            let mut set = module.function(function).attributes.function;
            if !self.cpu.is_empty() && module.attributes.string(set, "target-cpu").is_none() {
                set = module.attributes.with(set, Attribute::string("target-cpu", &self.cpu));
            }
            if !self.features.is_empty() {
                let own = module.attributes.string(set, "target-features").unwrap_or_default();
                let all = [own, if own.is_empty() { b"" } else { b"," }, self.features.as_bytes()].concat();
                set = module.attributes.with(set, Attribute::string("target-features", all));
            }
            module.function_mut(function).attributes.function = set;
        }
    }
}
