//! `opt`'s command line: the flags of the program itself, and those that go on to LLVM's libraries.

use irpad_protocol::jobs::Job;

use super::{Stop, cannot, file, passes};

#[derive(Default)]
pub struct CommandLine {
    /// Absent for standard input.
    pub input: Option<String>,
    /// Absent for standard output.
    pub output: Option<String>,
    pub disables_output: bool,
    pub writes_text: bool,
    pub disables_verify: bool,
    pub pipeline: String,
    /// Whether passes are named by flags, as for the legacy pass manager.
    pub is_legacy: bool,
    pub triple: String,
    pub layout: String,
    /// `-mcpu` and `-mattr`, whole.
    pub processor_flags: Vec<String>,
    /// All the others, each as `name` or `name=value`.
    pub flags: Vec<String>,
}

/// Flags of the legacy pass manager whose pass has another name in a pipeline.
const RENAMED: [(&str, &str); 6] = [
    ("codegenprepare", "require<profile-summary>,function(codegenprepare)"),
    ("atomic-expand", "require<libcall-lowering-info>,function(atomic-expand)"),
    ("safe-stack", "require<libcall-lowering-info>,function(safe-stack)"),
    ("expand-ir-insts", "require<libcall-lowering-info>,function(expand-ir-insts)"),
    ("lowerswitch", "function(lower-switch)"),
    ("loweratomic", "function(lower-atomic)"),
];

impl CommandLine {
    pub fn parse(command: &Job) -> Result<Self, Stop> {
        let mut line = Self::default();
        let (mut inputs, mut pipelines, mut legacy) = (Vec::new(), Vec::new(), Vec::new());
        let mut words = command.argv.iter().skip(1).peekable();
        while let Some(word) = words.next() {
            let Some(flag) = flag_of(word) else {
                inputs.push(word);
                continue;
            };
            let (name, attached) = flag.split_once('=').map_or((flag, None), |(name, it)| (name, Some(it)));
            let is_on = !matches!(attached, Some("0" | "false" | "False" | "FALSE"));
            let mut value = || match attached.or_else(|| words.next().map(String::as_str)) {
                Some(value) => Ok(value.to_owned()),
                None => cannot(format!("needs a value for -{name}")),
            };
            match name {
                "S" => line.writes_text = is_on,
                "disable-output" => line.disables_output = is_on,
                "disable-verify" => line.disables_verify = is_on,
                // One concerns terminals. The module is verified after the last pass in any case.
                "f" | "verify-each" => {}
                "o" => line.output = Some(value()?).filter(|path| !matches!(path.as_str(), "" | "-")),
                "passes" | "p" => pipelines.push(value()?),
                "O0" | "O1" | "O2" | "O3" | "Os" | "Oz" => pipelines.push(format!("default<{name}>")),
                "mtriple" => line.triple = value()?,
                "data-layout" => line.layout = value()?,
                "mcpu" | "mattr" => line.processor_flags.push(format!("-{name}={}", value()?)),
                "help" | "help-hidden" | "help-list" | "help-list-hidden" | "h" | "version"
                | "print-passes" => {
                    return cannot(format!("has no -{name} for opt"));
                }
                _ if attached.is_some() => line.flags.push(flag.into()),
                _ if let Some(pipeline) = legacy_pass(name) => legacy.push(pipeline),
                // Only LLVM knows which flags take a value. A word that is no flag and no file must be one.
                _ => match words
                    .next_if(|it| *it != "-" && flag_of(it).is_none() && file(command, it).is_none())
                {
                    Some(value) => line.flags.push(format!("{name}={value}")),
                    None => line.flags.push(name.into()),
                },
            }
        }
        line.is_legacy = !legacy.is_empty();
        pipelines.extend(line.is_legacy.then(|| legacy.join(",")));
        if inputs.len() > 1 || pipelines.len() > 1 {
            return cannot("takes one input and one pipeline");
        }
        line.input = inputs.pop().filter(|path| *path != "-").cloned();
        line.pipeline = pipelines.pop().unwrap_or_default();
        Ok(line)
    }

    /// For messages and `; ModuleID`.
    pub fn input_name(&self) -> &str {
        self.input.as_deref().unwrap_or("<stdin>")
    }

    /// The words that make irpad's `opt` read the input as this one does.
    pub fn reading_words(&self) -> Vec<String> {
        let target = [format!("-mtriple={}", self.triple), format!("-data-layout={}", self.layout)];
        let no_verify = self.disables_verify.then(|| "-disable-verify".into());
        let others = self.processor_flags.iter().chain(&self.input).cloned();
        target.into_iter().chain(no_verify).chain(others).chain(["-S".into()]).collect()
    }
}

/// The name of one of [`CommandLine::flags`].
pub fn name_of(flag: &str) -> &str {
    flag.split_once('=').map_or(flag, |(name, _)| name)
}

/// A word without its dashes, unless it is a path or a number.
pub fn flag_of(word: &str) -> Option<&str> {
    let flag = word.strip_prefix("--").or(word.strip_prefix('-'))?;
    flag.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(flag)
}

fn legacy_pass(name: &str) -> Option<String> {
    let renamed = RENAMED.iter().find(|(old, _)| *old == name).map(|(_, pipeline)| (*pipeline).into());
    renamed.or_else(|| passes::as_module_pipeline(name).ok())
}
