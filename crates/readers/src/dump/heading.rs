//! The lines with which LLVM's two pass managers announce a dump.

#[derive(Clone, Copy, PartialEq)]
pub enum When {
    Start,
    Before,
    After,
    Unchanged,
    /// The pass deleted or replaced what it ran on, and no IR follows.
    Lost,
    /// It only runs other passes, or a flag filters it out.
    Ignored,
}

pub struct Heading<'a> {
    pub when: When,
    /// The name of its class, or its title in the old pass manager.
    pub pass: &'a str,
    /// What the old pass manager's flags call it.
    pub argument: Option<&'a str>,
    pub unit: Unit<'a>,
}

/// What a pass ran on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit<'a> {
    Module,
    /// Those that call each other, separated by commas.
    Functions(&'a str),
    Function(&'a str),
    /// The header is empty if LLVM does not name it.
    Loop {
        header: &'a str,
        function: &'a str,
    },
    Unknown,
}

const ENDINGS: [(&str, When); 5] = [
    (" omitted because no change", When::Unchanged),
    (" ignored", When::Ignored),
    (" filtered out", When::Ignored),
    (" (invalidated)", When::Lost),
    (" invalidated", When::Lost),
];

const OPENINGS: [(&str, When); 6] = [
    ("IR Dump After ", When::After),
    ("IR Dump Before ", When::Before),
    ("IR Dump At Start", When::Start),
    ("IR Deleted After ", When::Lost),
    ("IR Pass ", When::Ignored),
    ("Dump of IR Before Last Pass ", When::Before),
];

impl<'a> Heading<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let marked = line.strip_prefix("; ").or(line.strip_prefix("# ")).unwrap_or(line);
        let (title, _) = marked.strip_prefix("*** ")?.rsplit_once(" ***")?;
        let (rest, when) =
            OPENINGS.iter().find_map(|&(start, when)| Some((title.strip_prefix(start)?, when)))?;
        let ending = ENDINGS.iter().find_map(|&(end, when)| Some((rest.strip_suffix(end)?, when)));
        let (rest, when) = ending.unwrap_or((rest.trim_end_matches(" Started"), when));
        let (named, unit) = match rest.split_once(") on ") {
            Some((title, unit)) => (&rest[..=title.len()], Some(unit)),
            None if rest.ends_with(')') && !rest.contains(" on (") && !rest.contains(" on loop ") => {
                (rest, None)
            }
            None => rest.split_once(" on ").map_or((rest, None), |(pass, unit)| (pass, Some(unit))),
        };
        let with_argument = named.strip_suffix(')').and_then(|named| named.rsplit_once(" ("));
        let (pass, argument) = with_argument.map_or((named, None), |(pass, argument)| (pass, Some(argument)));
        // `-print-after-pass-number` writes `12-SROAPass`.
        let pass = pass
            .split_once('-')
            .filter(|(number, _)| number.parse::<u32>().is_ok())
            .map_or(pass, |(_, it)| it);
        let runs_others =
            ["PassManager", "PassAdaptor", "RepeatedPass"].iter().any(|part| pass.contains(part));
        let when = if runs_others && when == When::Lost { When::Ignored } else { when };
        Some(Self { when, pass, argument, unit: unit.map_or(Unit::Unknown, Unit::new) })
    }
}

impl<'a> Unit<'a> {
    /// As `getIRName` spells it.
    fn new(name: &'a str) -> Self {
        let group = name.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let of_loop = name.strip_prefix("loop ").and_then(|rest| rest.split_once(" in function "));
        match (group, of_loop) {
            _ if name == "[module]" => Self::Module,
            (Some(names), _) => Self::Functions(names),
            (_, Some(("%<unnamed loop>", function))) => Self::Loop { header: "", function },
            (_, Some((header, function))) => Self::Loop { header, function },
            _ => Self::Function(name),
        }
    }

    pub(super) fn function(self) -> Option<&'a str> {
        match self {
            Self::Function(function) | Self::Loop { function, .. } => Some(function),
            _ => None,
        }
    }
}

impl std::fmt::Display for Unit<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Module => f.write_str("the module"),
            Self::Function(name) => write!(f, "@{name}"),
            Self::Functions(names) => write!(f, "@{}", names.replace(", ", ", @")),
            Self::Loop { header: "", function } => write!(f, "a loop in @{function}"),
            Self::Loop { header, function } => write!(f, "loop {header} in @{function}"),
            Self::Unknown => Ok(()),
        }
    }
}
