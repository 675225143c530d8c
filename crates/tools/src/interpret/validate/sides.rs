//! Where Before and After come from: two files, a file and passes, or `@src` and `@tgt` in one file.

use std::rc::Rc;

use irpad_interp::refine;
use irpad_ir::{GlobalId, Module};

use super::{EVL_OVERRIDE, FEATURES, MASK_OVERRIDE, OPT, PASSES, TRIPLE, fail};
use crate::flags::{Args, Flag};
use crate::interpret::{Fallible, find_function, load};
use crate::ir_file::IrFile;
use crate::{Host, Output};

/// A module, with the file that its spans are in.
pub struct Loaded {
    pub file: Rc<IrFile>,
    pub module: Rc<Module>,
}

pub struct Sides {
    pub before: Rc<Loaded>,
    /// The same as `before` if it has both functions.
    pub after: Rc<Loaded>,
}

fn flags(args: &Args, names: &[Flag]) -> Vec<String> {
    names
        .iter()
        .flat_map(|&flag| args.values(flag).map(move |value| format!("-{}={value}", flag.name)))
        .collect()
}

impl Loaded {
    fn of(file: IrFile, args: &Args, host: &mut dyn Host) -> Fallible<Self> {
        let module = load(&file, &flags(args, &[TRIPLE, FEATURES]), host, &mut Vec::new())?;
        Ok(Self { file: Rc::new(file), module })
    }

    /// By irpad's passes, or if it lacks one, by the host's `opt`. Warnings go to `stderr`.
    pub fn transformed(
        &self,
        pipeline: &str,
        args: &Args,
        host: &mut dyn Host,
        stderr: &mut Vec<u8>,
    ) -> Fallible<Self> {
        let flags = [
            flags(args, &[TRIPLE, FEATURES, EVL_OVERRIDE, MASK_OVERRIDE]),
            vec![format!("-passes={pipeline}")],
        ]
        .concat();
        let lack = match args.value(OPT).is_none().then(|| load(&self.file, &flags, host, stderr)) {
            Some(Ok(module)) => return Ok(Self { file: self.file.clone(), module }),
            Some(Err(output)) if output.unavailable.is_none() => return Err(output),
            other => other.and_then(Result::err),
        };
        let program = args.value(OPT).unwrap_or("opt");
        let argv = [vec![program.into(), "-S".into()], flags].concat();
        let output = host.run_program(&argv, &self.file.text);
        let output =
            output.map_err(|error| lack.unwrap_or_else(|| fail(format!("--opt {program}: {error}"))))?;
        if output.status != 0 {
            return Err(Box::new(Output { status: 1, stderr: output.stderr, ..Output::default() }));
        }
        stderr.extend(output.stderr);
        Self::of(
            IrFile { name: format!("<output of {program}>"), text: output.stdout, was_assembled: false },
            args,
            host,
        )
    }
}

impl Sides {
    pub fn read(args: &Args, host: &mut dyn Host, stderr: &mut Vec<u8>) -> Fallible<Self> {
        let mut read =
            |path: &str| Loaded::of(IrFile::read(host, path).map_err(fail)?, args, host).map(Rc::new);
        let (before, after) = match (args.value(PASSES), &args.positionals[..]) {
            (Some(_), [_, _]) => return Err(fail("with -passes=, give one file".into())),
            (None, [first, second]) if first == "-" && second == "-" => {
                return Err(fail("only one file can be standard input".into()));
            }
            (None, []) => {
                return Err(fail(
                    "give two files, -passes= and one file, or a file with @src and @tgt".into(),
                ));
            }
            (None, [first, second]) => (read(first)?, read(second)?),
            (passes, paths) => {
                let before = read(paths.first().map_or("-", String::as_str))?;
                let after =
                    passes.map(|passes| before.transformed(passes, args, host, stderr)).transpose()?;
                (before.clone(), after.map_or(before, Rc::new))
            }
        };
        Ok(Self { before, after })
    }

    /// The functions to check, each with its counterpart in After if there is one.
    pub fn pairs(&self, only: Option<&str>) -> Result<Vec<(GlobalId, Option<GlobalId>)>, String> {
        let (before, after, file) = (&self.before.module, &self.after.module, &self.before.file.name);
        let chosen = only.map(|name| find_function(before, name)).transpose()?;
        let (pairs, lack) = if Rc::ptr_eq(&self.before, &self.after) {
            let pairs =
                before.sources_and_targets().into_iter().filter(|pair| chosen.is_none_or(|id| id == pair.0));
            (pairs.collect(), "no @src to check against a @tgt; give a second file, or -passes=")
        } else if let Some((function, name)) = chosen.zip(only) {
            return Ok(vec![(function, find_function(after, name).ok())]);
        } else {
            (refine::counterparts(before, after), "no function to check")
        };
        if pairs.is_empty() { Err(format!("{file} has {lack}")) } else { Ok(pairs) }
    }
}

/// The pipeline up to each of its passes, with that pass.
pub fn beginnings(pipeline: &str) -> Vec<(String, String)> {
    let (mut found, mut start, mut groups, mut options) = (Vec::new(), 0, 0usize, 0);
    for (at, character) in pipeline.char_indices().chain([(pipeline.len(), ',')]) {
        match character {
            '<' => options += 1,
            '>' => options -= 1,
            _ if options != 0 => {}
            '(' => (groups, start) = (groups + 1, at + 1),
            ')' => groups = groups.saturating_sub(1),
            ',' => {
                let pass = pipeline[start..at].trim_end_matches(')');
                found.push((format!("{}{}", &pipeline[..at], ")".repeat(groups)), pass.into()));
                start = at + 1;
            }
            _ => {}
        }
    }
    found
}
