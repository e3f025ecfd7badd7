//! The variables as one request sees them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::Value;

use super::mentions::{self, Action, placeholders, root_of, without_braces};
use super::{Chain, Definition, EXTERNAL_PREFIX, PROCESS_PREFIX, Role, Scope, Variables};
use crate::bruno::model::view::{GRPC_SCRIPTS, SCRIPTS};
use crate::text::json::{spelled, strings_in};
use crate::text::suggest;

/// How deep values may refer to other values.
const DEEPEST: usize = 32;
/// The work allowed for filling in one text, so that values which multiply each other end.
const MOST_BYTES: usize = 256 * 1024;

/// Stands for a value that is not known before a run. It has the braces of a variable, and no name.
pub(crate) const UNKNOWN: &str = "{{}}";

/// The variables from outside together with those of a request's chain.
pub(crate) struct InForce<'a> {
    outer: &'a Variables,
    own: Variables,
    /// The names that the chain's pre-request scripts set.
    set_early: BTreeSet<&'a str>,
    chain: &'a Chain<'a>,
}

/// What a name between double braces stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning<'a> {
    /// A variable, or something inside one.
    Defined {
        name: &'a str,
        definition: &'a Definition,
        /// The value at the path, if it is known.
        value: Option<&'a Value>,
    },
    /// Only a script or a post-response row gives it a value.
    SetAtRunTime {
        name: &'a str,
    },
    /// `bru` makes up a value, as for `$guid`, or has one of its own, as for `$oauth2.…`.
    Dynamic,
    /// Desktop asks the user, and `bru` skips the request.
    Prompt,
    Undefined,
}

/// What a run of one request does with variables.
#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    /// The variables that it reads: directly, through other variables, or in its scripts.
    pub(crate) used: BTreeSet<String>,
    /// Those of them that are filled into the request.
    pub(crate) sent: BTreeSet<String>,
    /// Every place that needs a variable which nothing defines or sets.
    pub(crate) undefined: Vec<Undefined>,
    /// The questions of its prompt variables.
    pub(crate) prompts: BTreeSet<String>,
    /// Whether a script may read further variables, by computed names or in a local module.
    pub(crate) may_use_others: bool,
}

/// A use of a variable that has no value. [`InForce::nearest`] suggests what was meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Undefined {
    pub(crate) name: String,
    /// The file or environment that mentions it.
    pub(crate) source: String,
    pub(crate) place: Source,
    /// The offset of the name in the text there.
    pub(crate) offset: usize,
    /// Whether a script asks for it, and gets `undefined`. Otherwise the braces are sent.
    pub(crate) is_in_script: bool,
}

/// The state of filling in one text.
struct Filling<'a> {
    filled: String,
    /// Stands for each value that is not known. Without it, such a variable keeps its braces.
    hidden: Option<&'a str>,
    /// Whether a value counts as not known if a script may replace it before the request is sent.
    is_settled_only: bool,
    /// The paths whose values are being filled in, the outermost first.
    open: Vec<String>,
    budget: usize,
}

/// Where in its source a mention is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// In the text at this JSON pointer.
    Field(String),
    /// In the value of this variable.
    ValueOf(String),
}

impl<'a> InForce<'a> {
    pub(super) fn new(outer: &'a Variables, chain: &'a Chain<'a>) -> Self {
        let (mut own, mut set_early) = (Variables::default(), BTreeSet::new());
        for layer in chain.layers() {
            for row in layer.item().request().variables().enabled() {
                own.define(layer.scope, layer.source, row.name(), Some(row.value()));
            }
            own.add_set_by(layer.source, layer.model);
            let of_grpc = layer.item().grpc_scripts().find(|(name, _)| *name == GRPC_SCRIPTS[0]);
            for code in layer.item().script(SCRIPTS[0]).into_iter().chain(of_grpc.map(|(_, code)| code)) {
                let found = mentions::find(Role::Script, code).into_iter();
                set_early
                    .extend(found.filter(|it| it.is_live && it.action == Action::Sets).map(|it| it.name));
            }
        }
        Self { outer, own, set_early, chain }
    }

    /// All definitions of a variable, the winner first.
    pub(crate) fn definitions(&self, name: &str) -> Vec<&Definition> {
        let mut all: Vec<_> =
            self.both().filter_map(|variables| variables.defined.get(name)).flatten().collect();
        all.sort_by_key(|definition| definition.scope);
        all.reverse();
        all
    }

    /// A file whose script or post-response row sets the variable.
    pub(crate) fn set_by(&self, name: &str) -> Option<&str> {
        self.both().find_map(|variables| variables.set_at_run_time.get(name)).map(String::as_str)
    }

    /// Whether an earlier request or a pre-request script sets the variable.
    pub(crate) fn is_set_before_sending(&self, name: &str) -> bool {
        self.outer.set_at_run_time.contains_key(name) || self.set_early.contains(name)
    }

    /// What `{{path}}` stands for. A variable whose name has dots wins over a path into another.
    pub(crate) fn meaning<'s>(&'s self, path: &'s str) -> Meaning<'s> {
        if let Some(definition) = self.winner(path) {
            return Meaning::Defined { name: path, definition, value: definition.value.as_ref() };
        }
        let external = path.strip_prefix(EXTERNAL_PREFIX);
        let name = root_of(external.unwrap_or(path));
        if let Some(definition) = self.winner(name) {
            let value = definition.value.as_ref().and_then(|value| follow(value, path.get(name.len()..)?));
            if definition.value.is_none() || value.is_some() || path.ends_with(".length") {
                return Meaning::Defined { name, definition, value };
            }
        }
        match [path, name].into_iter().find(|name| self.set_by(name).is_some()) {
            Some(name) => Meaning::SetAtRunTime { name },
            None if path.starts_with('?') => Meaning::Prompt,
            None if is_dynamic(path) => Meaning::Dynamic,
            None => Meaning::Undefined,
        }
    }

    /// The defined name that `name` most resembles.
    pub(crate) fn nearest(&self, name: &str) -> Option<&str> {
        let known = self.both().flat_map(|v| v.defined.keys().chain(v.set_at_run_time.keys()));
        let is_process = name.starts_with(PROCESS_PREFIX);
        let by_rest: BTreeMap<&str, &str> = known
            .filter(|known| known.starts_with(PROCESS_PREFIX) == is_process && *known != root_of(name))
            .map(|known| (known.trim_start_matches(PROCESS_PREFIX), known.as_str()))
            .collect();
        let rest = name.trim().trim_start_matches(PROCESS_PREFIX);
        let nearest = suggest::nearest(rest, by_rest.keys().copied(), 1);
        by_rest.get(nearest.first()?).copied()
    }

    /// The overrides that lose to a narrower definition, each with that definition.
    pub(crate) fn shadowed_overrides(&self) -> Vec<(&str, &Definition)> {
        let overridden =
            self.outer.defined.iter().filter(|(_, all)| all.iter().any(|d| d.scope == Scope::Override));
        overridden
            .filter_map(|(name, _)| Some((name.as_str(), self.winner(name)?)))
            .filter(|(_, winner)| winner.scope > Scope::Override)
            .collect()
    }

    /// The definition in an environment that loses to another value in the request's chain. A global
    /// environment counts only if it was chosen.
    pub(crate) fn shadowed_environment(&self, name: &str) -> Option<&Definition> {
        let all = self.definitions(name);
        let (winner, hidden) = (all.first()?, *all.iter().find(|it| !it.scope.is_in_tree())?);
        let counts = match hidden.scope {
            Scope::Environment => true,
            Scope::Global => !hidden.source.is_empty(),
            _ => false,
        };
        let mut values = hidden.value.iter().chain(&hidden.candidates).peekable();
        let is_same = values.peek().is_some() && values.all(|value| Some(value) == winner.value.as_ref());
        if winner.scope.is_in_tree() && counts && !is_same { Some(hidden) } else { None }
    }

    /// What a run of the request does with variables.
    pub(crate) fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        let mut pending = VecDeque::new();
        for (layer, field) in self.chain.live_fields() {
            usage.may_use_others |= field.computed_access().iter().any(|access| access.reads);
            let place = Source::Field(field.pointer.clone());
            pending
                .extend(field.mentions().into_iter().map(|mention| (mention, layer.source, place.clone())));
        }
        while let Some((mention, source, place)) = pending.pop_front() {
            if !mention.is_live || !mention.action.is_use() {
                continue;
            }
            if mention.action == Action::GetsProcess {
                usage.used.insert(mention.variable().into_owned());
                continue;
            }
            match self.meaning(mention.name) {
                Meaning::Defined { name, .. } | Meaning::SetAtRunTime { name } => {
                    if mention.action == Action::Fills {
                        usage.sent.insert(name.to_owned());
                    }
                    if !usage.used.insert(name.to_owned()) {
                        continue;
                    }
                    let Some(definition) = self.winner(name) else { continue };
                    let place = Source::ValueOf(name.to_owned());
                    let texts = definition.value.iter().chain(&definition.candidates).flat_map(strings_in);
                    let inner = texts.flat_map(|text| mentions::find(Role::VariableValue, text));
                    pending.extend(inner.map(|mention| (mention, definition.source.as_str(), place.clone())));
                }
                Meaning::Prompt => {
                    usage.prompts.insert(mention.name.trim_start_matches('?').to_owned());
                }
                Meaning::Undefined
                    if matches!(mention.action, Action::Fills | Action::Gets | Action::GetsGlobal) =>
                {
                    usage.undefined.push(Undefined {
                        name: mention.name.to_owned(),
                        source: source.to_owned(),
                        place,
                        offset: mention.start,
                        is_in_script: mention.action != Action::Fills,
                    });
                }
                Meaning::Undefined | Meaning::Dynamic => {}
            }
        }
        usage
    }

    /// `text` with its variables filled in. What has no value yet keeps its braces, and `hidden`
    /// stands for each value that must not be shown.
    pub(crate) fn fill(&self, text: &str, hidden: &str) -> String {
        self.filled(text, Some(hidden), false)
    }

    /// The same, but a variable whose value must not be shown keeps its braces too.
    pub(crate) fn fill_shown(&self, text: &str) -> String {
        self.filled(text, None, false)
    }

    /// `text` with the values that it is sure to be sent with, and [`UNKNOWN`] for the others.
    pub(crate) fn fill_settled(&self, text: &str) -> String {
        self.filled(text, Some(UNKNOWN), true)
    }

    /// What [`Self::fill_settled`] gives. If `text` is just a variable with a value in each environment
    /// or data row, there is a text for each of those.
    pub(crate) fn possible_texts(&self, text: &str) -> Vec<String> {
        let path = without_braces(text);
        if path != text
            && let Meaning::Defined { name, definition, .. } = self.meaning(path)
            && !definition.candidates.is_empty()
            && (definition.scope == Scope::Data || !self.is_set_before_sending(name))
        {
            let values =
                definition.candidates.iter().filter_map(|value| follow(value, path.get(name.len()..)?));
            return values.map(|value| self.fill_settled(&spelled(value))).collect();
        }
        vec![self.fill_settled(text)]
    }

    fn filled(&self, text: &str, hidden: Option<&str>, is_settled_only: bool) -> String {
        let mut filling =
            Filling { filled: String::new(), hidden, is_settled_only, open: Vec::new(), budget: MOST_BYTES };
        self.fill_into(&mut filling, text);
        filling.filled
    }

    fn fill_into(&self, filling: &mut Filling<'_>, text: &str) {
        let mut copied = 0;
        for inside in placeholders(text) {
            let path = &text[inside.clone()];
            let value = match self.meaning(path) {
                Meaning::Defined { name, .. }
                    if filling.is_settled_only && self.is_set_before_sending(name) =>
                {
                    None
                }
                Meaning::Defined { value: Some(value), .. } => Some(spelled(value)),
                Meaning::Defined { definition, .. } if definition.value.is_none() => None,
                _ if filling.is_settled_only => None,
                _ => continue,
            };
            let Some(value) = value.or_else(|| filling.hidden.map(str::to_owned)) else { continue };
            if filling.open.len() == DEEPEST || filling.open.iter().any(|outer| outer == path) {
                continue;
            }
            let Some(left) = filling.budget.checked_sub(value.len() + 1) else { break };
            filling.budget = left;
            filling.filled.push_str(&text[copied..inside.start - 2]);
            copied = inside.end + 2;
            filling.open.push(path.to_owned());
            self.fill_into(filling, &value);
            filling.open.pop();
        }
        filling.filled.push_str(&text[copied..]);
    }

    fn winner(&self, name: &str) -> Option<&Definition> {
        self.both().filter_map(|variables| variables.defined.get(name)?.last()).max_by_key(|d| d.scope)
    }

    fn both(&self) -> impl Iterator<Item = &Variables> {
        [&self.own, self.outer].into_iter()
    }
}

/// Bruno adds generators with most releases, and all but three are called `random…`.
pub(crate) fn is_dynamic(name: &str) -> bool {
    let is_generator = name.strip_prefix("$random").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    is_generator
        || name.starts_with("$oauth2.")
        || matches!(name, "$guid" | "$timestamp" | "$isoTimestamp" | "__name__")
}

/// What a path such as `.roles[0]` leads to.
pub(crate) fn follow<'v>(value: &'v Value, path: &str) -> Option<&'v Value> {
    let steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty());
    steps.map(|step| step.trim_matches(['"', '\''])).try_fold(value, |value, step| match value {
        Value::Array(elements) => elements.get(step.parse::<usize>().ok()?),
        _ => value.get(step),
    })
}
