//! The text of `-passes=`: names between commas, perhaps inside `module(…)`, `cgscc(…)` or `function(…)`.

use crate::predicate::parse_lanes;
use crate::registry::WIDENING;
use crate::{Level, PASSES, Pass};

/// The passes in the order that they run. Each runs on the whole module before the next starts.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    pub stages: Vec<Stage>,
    /// The first stage of each function adaptor, in which LLVM runs all passes on one function before the next.
    pub adaptor_starts: Vec<usize>,
    /// Whether a part of it is a `cgscc(…)`, in which LLVM takes callees first and skips functions out of reach.
    pub walks_call_graph: bool,
}

/// A pass, with what the pipeline says of it.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub pass: &'static Pass,
    /// The N of `predicate<vf=N>`.
    pub lanes: Option<u32>,
}

impl Stage {
    fn new(pass: &'static Pass, name: &str) -> Result<Self, PipelineError> {
        let lanes = (pass.name == WIDENING).then(|| parse_lanes(name));
        Ok(Self { pass, lanes: lanes.transpose().map_err(PipelineError::Invalid)? })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PipelineError {
    /// LLVM refuses it too, in these words.
    Invalid(String),
    /// LLVM may have this pass, but irpad does not.
    Unavailable { name: String, nearest: Option<&'static str> },
}

impl Level {
    const ALL: [Self; 3] = [Self::Module, Self::Cgscc, Self::Function];

    fn keyword(self) -> &'static str {
        match self {
            Self::Module => "module",
            Self::Cgscc => "cgscc",
            Self::Function => "function",
        }
    }

    /// Options such as `function<eager-inv>` concern only cached analyses.
    fn of_wrapper(name: &str) -> Option<Self> {
        let name = name.strip_suffix("<eager-inv>").filter(|&name| name == "function").unwrap_or(name);
        Self::ALL.into_iter().find(|level| level.keyword() == name)
    }
}

/// A name, and how many pairs of parentheses are around it.
struct Element<'a> {
    name: &'a str,
    depth: usize,
    is_wrapper: bool,
}

fn elements(text: &str) -> Option<Vec<Element<'_>>> {
    let (mut elements, mut depth) = (Vec::new(), 0usize);
    for item in text.split(',') {
        let opened = item.trim_end_matches(')');
        let mut names = opened.split('(').peekable();
        while let Some(name) = names.next() {
            let is_wrapper = names.peek().is_some();
            elements.push(Element { name, depth, is_wrapper });
            depth += usize::from(is_wrapper);
        }
        if opened.contains(')') {
            return None;
        }
        let closed = item.len() - opened.len();
        depth = depth.checked_sub(closed)?;
    }
    (depth == 0).then_some(elements)
}

impl Pipeline {
    /// A pass that works on functions relies on dominance and on phis that match their edges.
    pub fn needs_valid_ir(&self) -> bool {
        let mut passes = self.stages.iter().map(|stage| stage.pass);
        passes.any(|pass| pass.levels == [Level::Function] && !pass.name.starts_with("no-op"))
    }

    pub fn parse(text: &str) -> Result<Self, PipelineError> {
        Self::parse_among(PASSES, text)
    }

    pub fn parse_among(passes: &'static [Pass], text: &str) -> Result<Self, PipelineError> {
        use PipelineError::*;
        let (mut stages, mut adaptor_starts, mut walks_call_graph) = (Vec::new(), Vec::new(), false);
        if text.is_empty() {
            return Ok(Self::default());
        }
        let elements = elements(text).ok_or_else(|| Invalid(format!("invalid pipeline '{text}'")))?;
        // The first name decides what the whole pipeline runs on.
        let mut levels =
            vec![Pass::among(passes, elements[0].name).map_or(Level::Module, |pass| pass.levels[0])];
        for Element { name, depth, is_wrapper } in elements {
            levels.truncate(depth + 1);
            let (level, kind) = (levels[depth], levels[depth].keyword());
            adaptor_starts.extend((level != Level::Function).then_some(stages.len()));
            walks_call_graph |= level == Level::Cgscc;
            match (Pass::among(passes, name), Level::of_wrapper(name)) {
                (_, Some(inner)) if is_wrapper && inner >= level => levels.push(inner),
                (Some(pass), _) if !is_wrapper && pass.levels.contains(&level) => {
                    stages.push(Stage::new(pass, name)?)
                }
                (None, None) if !name.is_empty() => {
                    let nearest = irpad_source::nearest(name, passes.iter().map(|pass| pass.name));
                    return Err(Unavailable { name: name.into(), nearest });
                }
                // LLVM wraps a pass of a lower level by itself.
                (Some(pass), _) if !is_wrapper && pass.levels[0] > level => {
                    stages.push(Stage::new(pass, name)?)
                }
                _ if is_wrapper => {
                    return Err(Invalid(format!("invalid use of '{name}' pass as {kind} pipeline")));
                }
                _ => return Err(Invalid(format!("unknown {kind} pass '{name}'"))),
            }
        }
        Ok(Self { stages, adaptor_starts, walks_call_graph })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Result<Vec<&'static str>, PipelineError> {
        Ok(Pipeline::parse(text)?.stages.iter().map(|stage| stage.pass.name).collect())
    }

    #[test]
    fn wrappers_leave_the_order_of_passes() {
        let text = "module(cgscc(function<eager-inv>(verify)),no-op-function),expand-vp";
        assert_eq!(names(text), Ok(vec!["verify", "no-op-function", "expand-vp"]));
    }

    #[test]
    fn mistakes_get_llvms_words() {
        for (text, message) in [
            ("module(verify", "invalid pipeline 'module(verify'"),
            ("module(verify)x", "invalid pipeline 'module(verify)x'"),
            ("function()", "unknown function pass ''"),
            ("verify,", "unknown module pass ''"),
            ("function(module(verify))", "invalid use of 'module' pass as function pipeline"),
            ("no-op-function,no-op-module", "unknown function pass 'no-op-module'"),
        ] {
            assert_eq!(names(text), Err(PipelineError::Invalid(message.into())));
        }
    }

    #[test]
    fn another_pass_is_unavailable() {
        let unavailable =
            |name: &str, nearest| Err(PipelineError::Unavailable { name: name.into(), nearest });
        assert_eq!(names("verify,function(licm)"), unavailable("licm", None));
        assert_eq!(names("expandvp"), unavailable("expandvp", Some("expand-vp")));
    }
}
