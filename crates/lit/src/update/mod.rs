//! Writes a test's checks from what its `opt` or `llc` lines print, byte for byte as LLVM's scripts do.
//!
//! `runs` gets the outputs and settles the `style`. `outputs` finds what each prefix can check, in IR or through
//! `assembly` and `analysis`. `writer` turns that into check lines, with the help of `variables` and `names` for IR and
//! of `verbatim` for the rest, and `layout` puts those in the test. `refusals` then tries the result.

mod add_check;
mod analysis;
mod assembly;
mod check_line;
mod globals;
mod layout;
mod names;
mod options;
mod outputs;
mod places;
mod refusals;
mod runs;
mod style;
mod tbaa;
mod values;
mod variables;
mod verbatim;
mod writer;
mod x86;

pub use add_check::{Matched, add_check};

use irpad_tools::IrSettings;

use self::check_line::CheckLine;
use self::options::Options;
use self::outputs::Outputs;
use self::places::{Place, places};
use self::refusals::Refusal;
use self::runs::{Run, Skipped};
use self::writer::Writer;
use crate::{Memory, Paths, Recording, Script, System};

pub struct Updated {
    pub text: String,
    /// Lines that were skipped, and functions that got no checks.
    pub warnings: Vec<String>,
}

/// Where a line needs something that irpad lacks, its recording serves if that is up to date.
pub fn update_checks(
    test: &str,
    paths: Paths,
    system: &mut dyn System,
    recordings: &[Recording],
) -> Result<Updated, String> {
    update(test, None, paths, system, recordings)
}

pub fn update_checks_in_memory(
    test: &str,
    recordings: &[Recording],
    ir_settings: &IrSettings,
) -> Result<Updated, String> {
    update_checks(test, Memory::paths(), &mut Memory::new(test, ir_settings), recordings)
}

/// For a text without `RUN:` lines, which gets one that runs `passes`. Messages number the lines as they are now.
pub fn add_run_line_and_checks(
    test: &str,
    passes: &str,
    memory: &mut Memory,
    recordings: &[Recording],
) -> Result<Updated, String> {
    let run_line = Script::new_run_line(passes);
    update(test, Some(&run_line), Memory::paths(), memory, recordings)
}

fn update(
    test: &str,
    new_run_line: Option<&str>,
    paths: Paths,
    system: &mut dyn System,
    recordings: &[Recording],
) -> Result<Updated, String> {
    let lines: Vec<&str> = test.trim_start_matches('\u{feff}').lines().map(str::trim_end).collect();
    if lines.iter().any(|line| matches!(*line, "---" | "--- |")) {
        return Err("it is MIR, for which irpad writes no checks".into());
    }
    let mut options = Options::of_test(lines.first().unwrap_or(&""))?;
    let (mut runs, mut skipped) = runs::run_all(test, new_run_line, &mut options, paths, system, recordings)?;
    loop {
        let refusal = match write(&lines, new_run_line, options.clone(), &runs, &skipped) {
            Ok(updated) => return Ok(updated),
            Err(refusal) => refusal,
        };
        // A line that is checked by hand need not stand in the way of the others.
        let index =
            refusal.clashing_run.filter(|&index| runs.len() > 1 && stands_alone(&lines, &runs, index));
        let Run { name, prefixes, .. } = runs.remove(index.ok_or(refusal.message)?);
        skipped.push(Skipped {
            name,
            prefixes,
            reason: "its checks are written by hand, outside the functions".into(),
        });
    }
}

/// Whether a run shares no prefix, has no checks that an update would replace, and passes as it is.
fn stands_alone(lines: &[&str], runs: &[Run], index: usize) -> bool {
    let is_own = |prefix: &str| runs[index].prefixes.iter().any(|own| own == prefix);
    let sharing = runs.iter().filter(|run| run.prefixes.iter().any(|prefix| is_own(prefix)));
    let mut in_functions =
        lines.iter().zip(places(lines)).filter(|(_, place)| matches!(place, Place::Body(_)));
    sharing.count() == 1
        && !in_functions.any(|(line, _)| CheckLine::parse(line).is_some_and(|check| is_own(check.prefix)))
        && refusals::passes(lines, &runs[index])
}

fn write(
    lines: &[&str],
    new_run_line: Option<&str>,
    options: Options,
    runs: &[Run],
    skipped: &[Skipped],
) -> Result<Updated, Refusal> {
    let outputs = Outputs::collect(runs, &options)?;
    let mut writer = Writer::new(options, &outputs, lines, skipped);
    writer.lines.extend(new_run_line.map(|line| line.trim_end().into()));
    let dropped = layout::rewrite(lines, &mut writer)?;

    let mut warnings =
        Vec::from_iter(skipped.iter().map(|line| format!("{}: skipped, as {}", line.name, line.reason)));
    warnings.extend(refusals::lost_checks(lines, &dropped, skipped, &writer)?);
    warnings.extend(refusals::unread_functions(&dropped, &writer)?);
    refusals::failing_checks(&writer)?;
    let own_pass = runs.iter().find_map(|run| run.own_pass.as_ref());
    warnings.extend(own_pass.map(|pass| format!("LLVM cannot run this test, as only irpad has the {pass}")));
    Ok(Updated { text: writer.lines.join("\n") + "\n", warnings })
}
