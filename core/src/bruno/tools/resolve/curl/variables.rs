//! The shell variables that stand for values which are hidden, or which only a run has.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;

use super::word::Word;
use crate::bruno::analysis::variables::{InForce, Meaning, PROCESS_PREFIX, Scope, placeholders};
use crate::text::lines::clip;
use crate::text::listing::some_of;

/// Names that have a value or a meaning in sh, bash, zsh or curl already.
const RESERVED: &str = "ALL_PROXY BASH CDPATH EGID ENV EUID GID GROUPS HOME HOST HOSTNAME HTTPS_PROXY IFS LANG LINENO \
    LOGNAME MAIL NO_PROXY OLDPWD OPTARG OPTIND PATH PPID PS1 PS2 PS4 PWD RANDOM SECONDS SHELL SHLVL TERM TMPDIR UID \
    USER USERNAME _ all_proxy argv cdpath commands fpath history http_proxy https_proxy no_proxy options path \
    prompt signals status";
const MOST_NAMED: usize = 10;

/// A variable that has to be set in the shell before the command is run.
#[derive(Serialize)]
pub(crate) struct ShellVariable {
    /// Its name in the shell.
    name: String,
    /// What the request has between the braces.
    variable: String,
    kind: Kind,
}

/// Where `bru` would get the value.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
enum Kind {
    /// The keychain or a vault.
    Secret,
    /// `.env` or the process environment.
    Process,
    /// A script or a post-response row.
    RunTime,
    Dynamic,
    Prompt,
}

/// The variables that a command has needed so far.
pub(super) struct ShellVariables<'a> {
    in_force: &'a InForce<'a>,
    all: Vec<ShellVariable>,
    /// The shell's name for what the request has between braces.
    names: HashMap<String, String>,
    taken: HashSet<String>,
    /// What is sent with its braces.
    unfilled: BTreeSet<String>,
}

impl<'a> ShellVariables<'a> {
    pub(super) fn new(in_force: &'a InForce<'a>) -> Self {
        Self {
            in_force,
            all: Vec::new(),
            names: HashMap::new(),
            taken: HashSet::new(),
            unfilled: BTreeSet::new(),
        }
    }

    /// A text whose known values are filled in, with a shell variable for each of the others.
    pub(super) fn word(&mut self, filled: &str) -> Word {
        let (mut word, mut copied) = (Word::default(), 0);
        for inside in placeholders(filled) {
            let path = &filled[inside.clone()];
            let Some(kind) = self.kind_of(path) else {
                self.unfilled.insert(clip(path, 80).to_owned());
                continue;
            };
            word.push_text(&filled[copied..inside.start - 2]);
            word.push_variable(&self.name_for(path, kind));
            copied = inside.end + 2;
        }
        word.and(&filled[copied..])
    }

    /// The variables in the order of their first use. What is no plain stand-in gets a warning.
    pub(super) fn finish(self, warnings: &mut Vec<String>) -> Vec<ShellVariable> {
        let braced =
            |paths: Vec<&String>| some_of(paths.iter().map(|it| format!("{{{{{it}}}}}")), MOST_NAMED);
        if !self.unfilled.is_empty() {
            warnings.push(format!(
                "There is no value for {}, so the braces are sent. Choose an environment that has one.",
                braced(self.unfilled.iter().collect())
            ));
        }
        let dynamic: Vec<_> =
            self.all.iter().filter(|it| it.kind == Kind::Dynamic).map(|it| &it.variable).collect();
        if !dynamic.is_empty() {
            warnings.push(format!(
                "bru supplies {} itself, and curl cannot. The command takes each from a shell variable.",
                braced(dynamic)
            ));
        }
        self.all
    }

    /// `None` if `bru` has no value either.
    fn kind_of(&self, path: &str) -> Option<Kind> {
        match self.in_force.meaning(path) {
            Meaning::Defined { definition, .. } if definition.value.is_some() => None,
            Meaning::Defined { definition, .. } if definition.scope == Scope::Process => Some(Kind::Process),
            Meaning::Defined { .. } => Some(Kind::Secret),
            Meaning::SetAtRunTime { .. } => Some(Kind::RunTime),
            Meaning::Dynamic => Some(Kind::Dynamic),
            Meaning::Prompt => Some(Kind::Prompt),
            Meaning::Undefined if path.starts_with(PROCESS_PREFIX) => Some(Kind::Process),
            Meaning::Undefined => None,
        }
    }

    fn name_for(&mut self, path: &str, kind: Kind) -> String {
        if let Some(name) = self.names.get(path) {
            return name.clone();
        }
        let own = path.strip_prefix(PROCESS_PREFIX).unwrap_or(path).trim_start_matches(['$', '?']);
        let mut name = own.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        // A name of the process environment means the shell's own variable.
        let is_reserved = kind != Kind::Process && RESERVED.split(' ').any(|reserved| reserved == name);
        if is_reserved || !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            name.insert_str(0, "bruno_");
        }
        while !self.taken.insert(name.clone()) {
            name += &format!("_{}", self.all.len() + 1);
        }
        self.names.insert(path.to_owned(), name.clone());
        self.all.push(ShellVariable { name: name.clone(), variable: path.to_owned(), kind });
        name
    }
}
