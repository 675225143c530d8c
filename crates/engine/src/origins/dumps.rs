//! Reads what LLVM prints for `-print-changed`.
//!
//! A dump holds only what its pass ran on: the module, a function or a group of them. The text thus grows with the
//! number of changes times the size of a function, and nothing here copies it.

use rustc_hash::{FxHashMap, FxHashSet};

/// The last makes a loop's dump show its function.
pub const FLAGS: [&str; 3] = ["-print-changed", "-print-before-changed", "-print-loop-func-scope"];

#[derive(Default)]
pub struct Dumps<'a> {
    /// The module before the first pass. Absent if no pass ran.
    pub start: Option<&'a str>,
    pub changes: Vec<Change<'a>>,
}

pub struct Change<'a> {
    /// By the names of their classes: `InstCombinePass`. There are several only where LLVM printed no IR between them.
    pub passes: Vec<&'a str>,
    pub unit: Unit<'a>,
    /// Each is absent if LLVM printed none.
    pub before: Option<&'a str>,
    pub after: Option<&'a str>,
}

/// What a pass ran on.
#[derive(Clone, Copy)]
pub enum Unit<'a> {
    Module,
    /// Those that call each other, separated by commas.
    Functions(&'a str),
    Function(&'a str),
    Loop {
        header: &'a str,
        function: &'a str,
    },
    /// The pass deleted or replaced it, and LLVM does not say which it was.
    LostLoop {
        function: &'a str,
    },
    LostFunctions,
}

impl<'a> Unit<'a> {
    /// As `getIRName` spells it.
    fn new(name: &'a str) -> Self {
        let group = name.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let of_loop = name.strip_prefix("loop ").and_then(|rest| rest.split_once(" in function "));
        match (group, of_loop) {
            _ if name == "[module]" => Self::Module,
            (Some(names), _) => Self::Functions(names),
            (_, Some((header, function))) => Self::Loop { header, function },
            _ => Self::Function(name),
        }
    }

    fn function(self) -> Option<&'a str> {
        match self {
            Self::Function(function) | Self::Loop { function, .. } => Some(function),
            _ => None,
        }
    }
}

/// `output` is the module after the last pass, or empty.
pub fn read<'a>(log: &'a str, output: &'a str) -> Dumps<'a> {
    let mut reader = Reader::default();
    for (title, text) in sections(log) {
        reader.read(title, text);
    }
    reader.see(output);
    reader.dumps
}

#[derive(Default)]
struct Reader<'a> {
    dumps: Dumps<'a>,
    /// The dump that comes just ahead of a pass's own.
    before: Option<&'a str>,
    /// The one that the latest title named.
    function: Option<&'a str>,
    /// Each function as it was last seen.
    latest: FxHashMap<&'a str, &'a str>,
    /// For each function that has lost a loop since: that change. LLVM prints no IR for it.
    unfinished: FxHashMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, title: &'a str, text: &'a str) {
        if let Some(pass) = title.strip_prefix("Pass ").and_then(|rest| rest.strip_suffix(" invalidated")) {
            return self.add_loss(pass);
        }
        let (head, unit) = title.split_once(" on ").unwrap_or((title, "[module]"));
        let remarks = [" omitted because no change", " ignored", " filtered out"];
        let passed_over = remarks.iter().find_map(|remark| unit.strip_suffix(remark));
        let unit = Unit::new(passed_over.unwrap_or(unit));
        self.function = unit.function();
        if passed_over.is_some() {
            return;
        }
        let ir = ir_in(text);
        self.see(ir.unwrap_or_default());
        let finished = head.strip_prefix("Dump After ").or_else(|| head.strip_prefix("Deleted After "));
        match (head, finished) {
            (_, Some(pass)) => {
                self.dumps.changes.push(Change {
                    passes: vec![pass],
                    unit,
                    before: self.before.take(),
                    after: ir,
                });
            }
            ("Dump At Start", _) => self.dumps.start = self.dumps.start.or(ir),
            _ => self.before = ir,
        }
    }

    fn see(&mut self, ir: &'a str) {
        for (name, text) in functions(ir) {
            self.latest.insert(name, text);
            if let Some(change) = self.unfinished.remove(name) {
                self.dumps.changes[change].after = Some(text);
            }
        }
    }

    fn add_loss(&mut self, pass: &'a str) {
        // Those that only run other passes are reported too.
        if ["PassManager", "PassAdaptor", "RepeatedPass"].iter().any(|part| pass.contains(part)) {
            return;
        }
        let changes = &mut self.dumps.changes;
        let Some(function) = self.function.filter(|_| pass.contains("Loop")) else {
            return changes.push(Change {
                passes: vec![pass],
                unit: Unit::LostFunctions,
                before: None,
                after: None,
            });
        };
        let change = *self.unfinished.entry(function).or_insert_with(|| {
            let before = self.latest.get(function).copied();
            changes.push(Change {
                passes: Vec::new(),
                unit: Unit::LostLoop { function },
                before,
                after: None,
            });
            changes.len() - 1
        });
        let passes = &mut changes[change].passes;
        passes.extend((!passes.contains(&pass)).then_some(pass));
    }
}

/// Each line without its end, and where it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |start, line| {
        Some((std::mem::replace(start, *start + line.len()), line.trim_end_matches(['\r', '\n'])))
    })
}

/// What stands between `*** IR ` and ` ***`, and the text up to the next such line.
fn sections(log: &str) -> impl Iterator<Item = (&str, &str)> {
    let title = |(start, line)| {
        let title = str::strip_prefix(line, "*** IR ")?.strip_suffix(" ***")?;
        Some((start..start + line.len(), title))
    };
    let mut titles = lines(log).filter_map(title).peekable();
    std::iter::from_fn(move || {
        let (line, title) = titles.next()?;
        Some((title, &log[line.end..titles.peek().map_or(log.len(), |(next, _)| next.start)]))
    })
}

/// What a later pass prints follows a dump with no mark between, so this ends where the text stops being one module.
fn ir_in(section: &str) -> Option<&str> {
    const OPENINGS: [&str; 10] = [
        "source_filename",
        "target ",
        "module asm",
        "declare ",
        "attributes #",
        "uselistorder",
        "%",
        "@",
        "$",
        "!",
    ];
    let is_preface = |line: &str| line.is_empty() || line.starts_with(" (");
    let mut lines = lines(section).skip_while(|(_, line)| is_preface(line)).peekable();
    let (start, mut end) = (lines.peek()?.0, None);
    let (mut headers, mut is_in_function) = (FxHashSet::default(), false);
    for (at, line) in lines {
        if is_in_function {
            is_in_function = line != "}";
        } else if line.starts_with("define ") && headers.insert(line) {
            is_in_function = true;
        } else if line.is_empty()
            || (line.starts_with(';') && (at == start || !line.starts_with("; ModuleID")))
        {
            continue;
        } else if !OPENINGS.iter().any(|opening| line.starts_with(opening)) {
            break;
        }
        end = Some(at + line.len());
    }
    Some(&section[start..end?])
}

/// Each definition's name, and its text with the comment above it.
fn functions(ir: &str) -> impl Iterator<Item = (&str, &str)> {
    let (mut comment, mut open) = (None, None);
    lines(ir).filter_map(move |(at, line)| {
        let start = std::mem::replace(&mut comment, line.starts_with("; Function Attrs:").then_some(at));
        if line.starts_with("define ") {
            let name = super::tokens::tokens(line).find_map(|token| line[token].strip_prefix('@'))?;
            open = Some((name.trim_matches('"'), start.unwrap_or(at)));
        }
        open.take_if(|_| line == "}").map(|(name, start)| (name, &ir[start..=at]))
    })
}
