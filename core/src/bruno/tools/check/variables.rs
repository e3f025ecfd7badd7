//! The problems that depend on variables or on inheritance, which take the whole collection to see.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::Value;

use super::problem::{Kind, Pending, Spot, Typo};
use crate::bruno::analysis::fidelity::{self, Difference};
use crate::bruno::analysis::variables::Source;
use crate::bruno::analysis::variables::{
    Chain, Environment, Meaning, PROCESS_PREFIX, Role, Scope, Undefined, VariableIndex, Variables, fields,
    root_of,
};
use crate::bruno::format::ParsedFile;
use crate::bruno::model::view::EnvironmentView;
use crate::bruno::store::{Choice, DOTENV, Inheritance, LoadedEnvironment, Reader, Scopes, Snapshot, Store};
use crate::{RelPath, Result};

/// What is known before the requests are read.
pub(super) struct Context {
    inheritance: Inheritance,
    variables: Variables,
    marker_file: RelPath,
    /// The collection's readable environments.
    environments: Vec<LoadedEnvironment>,
    /// The environment that was asked for.
    chosen: Option<Environment>,
    /// What the environments mention, global ones included.
    in_environments: VariableIndex,
    has_globals: bool,
    /// Whether there is a `.env`, or why it cannot be read.
    has_dotenv: Result<bool>,
    /// The models of the requests for which a name was suggested.
    suggested_for: HashMap<RelPath, Value>,
}

/// For a file, the row that gives each variable its value.
type RowsByName<'a> = HashMap<&'a str, usize>;

/// What the files that were read so far add up to.
#[derive(Default)]
pub(super) struct Tally {
    index: VariableIndex,
    /// Each place once, however many requests inherit it.
    undefined: BTreeMap<(RelPath, Spot), Lack>,
    /// The names that only a global environment's values lack, each with the first request that it affects.
    lacked_by_globals: BTreeMap<String, RelPath>,
    /// Each once, too.
    differences: BTreeSet<Difference>,
    /// The variables that more than one request can see.
    shared: Vec<(String, Pending)>,
    /// The variables of a request that it does not use.
    unused: Vec<Pending>,
    /// The words of the files that do not parse, any of which may be a variable.
    unparsed_words: BTreeSet<String>,
}

struct Lack {
    name: String,
    is_in_script: bool,
    /// The first request that lacks it; `None` for the value of a variable in an environment.
    request: Option<RelPath>,
}

impl Context {
    pub(super) fn read(
        reader: &Reader<'_>,
        snapshot: &Snapshot,
        environment: Option<&str>,
        given: &[String],
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let scopes = reader.scopes(environment.map_or(Choice::Every, Choice::Named), Choice::Every)?;
        let Scopes { globals, environments, dotenv, mut variables, .. } = scopes;
        let (chosen, environments) = match environment {
            Some(_) => {
                (environments.into_iter().next().map(|chosen| chosen.flat), reader.all_environments().0)
            }
            None => (None, environments),
        };
        // A broken `extends` is a problem of its file.
        let is_reported =
            |warning: &String| chosen.as_ref().is_some_and(|chosen| chosen.warnings.contains(warning));
        warnings.extend(scopes.warnings.into_iter().filter(|warning| !is_reported(warning)));
        let mut in_environments = VariableIndex::default();
        for environment in environments.iter().chain(&globals) {
            in_environments.absorb(VariableIndex::of(&fields(environment.document.model())));
        }
        given.iter().for_each(|name| variables.define(Scope::Data, "", name, None));
        reader.add_run_time_names(snapshot, &mut variables)?;
        Ok(Self {
            inheritance: reader.inheritance(snapshot.requests().map(|file| &file.path)),
            variables,
            marker_file: reader.collection.marker_file(),
            environments,
            chosen,
            in_environments,
            has_globals: !globals.is_empty(),
            has_dotenv: dotenv.map(|dotenv| dotenv.is_some()),
            suggested_for: HashMap::new(),
        })
    }

    /// A sentence that names the defined variable which a typo resembles.
    pub(super) fn suggestion(&mut self, reader: &Reader<'_>, typo: &Typo) -> Option<String> {
        let chain = match &typo.request {
            Some(path) => {
                let read =
                    || reader.file(path).ok().flatten().map(|file| file.model().clone()).unwrap_or_default();
                self.inheritance.chain(path, self.suggested_for.entry(path.clone()).or_insert_with(read))
            }
            None => Chain::new(None, [], ("", &Value::Null)),
        };
        Some(format!(" Did you mean {:?}?", self.variables.in_force(&chain).nearest(&typo.name)?))
    }

    /// What one file adds.
    pub(super) fn tally(&self, path: &RelPath, parsed: &ParsedFile) -> Tally {
        let fields = fields(parsed.model());
        let mut tally = Tally { index: VariableIndex::of(&fields), ..Tally::default() };
        tally.index.add_spelled_in(parsed.text());
        let defined = fields.iter().filter(|field| field.role == Role::DefinedName && field.is_live);
        let unused = defined.filter(|field| !field.text.is_empty()).map(|field| {
            let message = format!("The variable {:?} is never used.", field.text);
            (
                field.text.to_owned(),
                Pending::new(Kind::UnusedVariable, path, Spot::at(&field.pointer, 0), message),
            )
        });
        if !parsed.is_request() {
            tally.shared.extend(unused);
            return tally;
        }
        let chain = self.inheritance.chain(path, parsed.model());
        let in_force = self.variables.in_force(&chain);
        let usage = in_force.usage();
        for (name, problem) in unused.filter(|_| !usage.may_use_others) {
            if !usage.used.contains(&name)
                && !tally.index.may_use(&name)
                && !self.in_environments.may_use(&name)
            {
                tally.unused.push(problem);
            }
        }
        tally.differences.extend(fidelity::differences(&chain, &in_force, &usage));
        let mut rows = HashMap::new();
        for undefined in &usage.undefined {
            if let Some(place) = self.place_of(&chain, undefined, &mut rows) {
                let Undefined { name, is_in_script, .. } = undefined.clone();
                tally.undefined.entry(place).or_insert(Lack {
                    name,
                    is_in_script,
                    request: Some(path.clone()),
                });
            } else if undefined.name.starts_with(PROCESS_PREFIX) {
                tally.lacked_by_globals.insert(undefined.name.clone(), path.clone());
            }
        }
        tally
    }

    /// The problems that are left once every file has been counted.
    pub(super) fn conclude(&self, reader: &Reader<'_>, mut tally: Tally) -> Vec<Pending> {
        self.add_lacks_of_environments(&mut tally);
        let mut problems = take_lacks_of_workspace_dotenv(reader, &mut tally);
        let Tally { index, undefined, differences, shared, mut unused, unparsed_words, .. } = tally;
        let is_unused = |name: &str| {
            !unparsed_words.contains(root_of(name))
                && !index.may_use(name)
                && !self.in_environments.may_use(name)
        };
        unused.extend(shared.into_iter().filter(|(name, _)| is_unused(name)).map(|(_, problem)| problem));
        let undefined = undefined.into_iter().filter(|(_, lack)| {
            lack.name.starts_with(PROCESS_PREFIX) || !unparsed_words.contains(root_of(&lack.name))
        });
        let undefined = undefined.filter_map(|((path, spot), lack)| self.describe(lack, &path, spot, &index));
        problems.extend(undefined.chain(unused));
        for difference in differences {
            let path = self.file_of(&difference.source, &difference.pointer);
            problems.extend(Pending::of_difference(&path, difference));
        }
        for LoadedEnvironment { path, flat, .. } in &self.environments {
            let broken = flat.warnings.iter();
            problems.extend(
                broken.map(|warning| Pending::new(Kind::Misread, path, Spot::at("/extends", 0), warning)),
            );
        }
        if let Err(error) = &self.has_dotenv {
            problems.push(Pending::unreadable(&RelPath::default().join(DOTENV), error));
        }
        problems
    }

    pub(super) fn secrets_without_value(&self, store: &Store) -> Result<Vec<Pending>> {
        let chosen = self.chosen.iter().flat_map(|chosen| &chosen.variables);
        let asked_about: HashSet<(&str, &str)> =
            chosen.map(|variable| (&*variable.environment, &*variable.name)).collect();
        let (mut keys, mut places) = (Vec::new(), Vec::new());
        for LoadedEnvironment { owner, path, document, flat } in &self.environments {
            for (index, row) in EnvironmentView::new(document.model()).variables().iter().enumerate() {
                let matters = self.chosen.is_none() || asked_about.contains(&(&flat.name, row.name()));
                if row.is_secret() && row.is_enabled() && matters {
                    keys.push(owner.secret(&flat.name, row.name()));
                    places.push((path, Spot::at(format!("/variables/{index}/name"), 0)));
                }
            }
        }
        let mut problems = Vec::new();
        for ((key, (path, spot)), has_value) in keys.iter().zip(places).zip(store.have_values(&keys)?) {
            if !has_value {
                problems.push(Pending::new(Kind::SecretWithoutValue, path, spot, key.missing_hint()));
            }
        }
        Ok(problems)
    }

    /// A value may refer to any request's variable, so only a name that no file has is lacking.
    fn add_lacks_of_environments(&self, tally: &mut Tally) {
        if self.chosen.is_some() {
            return;
        }
        let chain = Chain::new(None, [], ("", &Value::Null));
        let in_force = self.variables.in_force(&chain);
        for LoadedEnvironment { path, document, .. } in &self.environments {
            for field in fields(document.model())
                .iter()
                .filter(|field| field.role == Role::VariableValue && field.is_live)
            {
                for mention in field.mentions() {
                    let is_given =
                        [mention.name, root_of(mention.name)].iter().any(|n| tally.index.given.contains(*n));
                    if !is_given && in_force.meaning(mention.name) == Meaning::Undefined {
                        let lack = Lack { name: mention.name.to_owned(), is_in_script: false, request: None };
                        tally.undefined.insert((path.clone(), Spot::at(&field.pointer, mention.start)), lack);
                    }
                }
            }
        }
    }

    /// `rows` caches the rows of the files that were asked about.
    fn place_of<'a>(
        &'a self,
        chain: &Chain<'a>,
        undefined: &Undefined,
        rows: &mut HashMap<RelPath, RowsByName<'a>>,
    ) -> Option<(RelPath, Spot)> {
        let path = RelPath::default().join(&undefined.source);
        let (list, table) = match chain.layers().iter().find(|layer| layer.source == undefined.source) {
            Some(layer) => ("/request/vars/req", layer.item().request().variables()),
            None => {
                let environment = self.environments.iter().find(|environment| environment.path == path)?;
                ("/variables", EnvironmentView::new(environment.document.model()).variables())
            }
        };
        let pointer = match &undefined.place {
            Source::Field(pointer) => pointer.clone(),
            Source::ValueOf(name) => {
                let enabled = table.iter().enumerate().filter(|(_, row)| row.is_enabled());
                let by_name = rows
                    .entry(path.clone())
                    .or_insert_with(|| enabled.map(|(index, row)| (row.name(), index)).collect());
                format!("{list}/{}/value", by_name.get(name.as_str())?)
            }
        };
        Some((self.file_of(&undefined.source, &pointer), Spot::at(pointer, undefined.offset)))
    }

    /// A chain has the collection's configuration in its settings, though `bruno.json` holds it.
    fn file_of(&self, source: &str, pointer: &str) -> RelPath {
        if pointer.starts_with("/config/") {
            self.marker_file.clone()
        } else {
            RelPath::default().join(source)
        }
    }

    fn describe(&self, lack: Lack, path: &RelPath, spot: Spot, index: &VariableIndex) -> Option<Pending> {
        let name = &lack.name;
        // The workspace is often on the user's machine only, and not in the repository.
        if !self.has_globals && index.global.contains(root_of(name)) {
            return None;
        }
        let mut is_sure = !lack.is_in_script;
        let mut message = match (name.strip_prefix(PROCESS_PREFIX), &self.chosen) {
            // Without a `.env`, the collection expects the names from whoever runs it.
            (Some(_), _) if self.has_dotenv != Ok(true) => return None,
            (Some(rest), _) => {
                is_sure = false;
                format!("{rest:?} is not in {DOTENV}, so it must come from the process environment")
            }
            (None, Some(chosen)) => {
                format!("The variable {name:?} is not defined with the environment {:?}", chosen.name)
            }
            (None, None) => format!("The variable {name:?} is not defined"),
        };
        if let Some(request) = lack.request.as_ref().filter(|request| *request != path) {
            message += &format!(" for {request}");
        }
        message.push('.');
        let is_known = index.given.contains(name);
        if is_known {
            message += " It has a definition that is disabled or does not apply here.";
        }
        if is_sure && index.has_computed_writes {
            is_sure = false;
            message += " A script that sets variables by computed names may supply it.";
        }
        let kind = if is_sure { Kind::UndefinedVariable } else { Kind::PossiblyUndefinedVariable };
        let mut problem = Pending::new(kind, path, spot, message);
        problem.undefined = Some(name.clone());
        if !is_known {
            problem.typo = Some(Typo { name: lack.name, request: lack.request });
        }
        Some(problem)
    }
}

/// The problems of the names that Desktop finds in a workspace's `.env`. They leave the tally.
fn take_lacks_of_workspace_dotenv(reader: &Reader<'_>, tally: &mut Tally) -> Vec<Pending> {
    let mut unplaced = std::mem::take(&mut tally.lacked_by_globals);
    if unplaced.is_empty() && !tally.undefined.values().any(|lack| lack.name.starts_with(PROCESS_PREFIX)) {
        return Vec::new();
    }
    let (unread, mut problems) = (reader.workspace_dotenv(), Vec::new());
    let mut report = |name: &str, path: &RelPath, spot: Spot| {
        let Some(message) = unread.warning(name) else { return false };
        let mut problem = Pending::new(Kind::PossiblyUndefinedVariable, path, spot, message);
        problem.undefined = Some(name.to_owned());
        problems.push(problem);
        true
    };
    tally.undefined.retain(|(path, spot), lack| {
        unplaced.remove(&lack.name);
        !report(&lack.name, path, spot.clone())
    });
    for (name, request) in unplaced {
        report(&name, &request, Spot::at("/request/url", 0));
    }
    problems
}

impl Tally {
    /// Keeps one broken file from making many variables look undefined or unused.
    pub(super) fn of_unparsed(bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes);
        let words = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-'));
        Self { unparsed_words: words.map(str::to_owned).collect(), ..Self::default() }
    }

    /// The result does not depend on the order in which files arrive.
    pub(super) fn absorb(&mut self, other: Self) {
        self.index.absorb(other.index);
        self.differences.extend(other.differences);
        for (name, request) in other.lacked_by_globals {
            if self.lacked_by_globals.get(&name).is_none_or(|known| request < *known) {
                self.lacked_by_globals.insert(name, request);
            }
        }
        self.shared.extend(other.shared);
        self.unused.extend(other.unused);
        self.unparsed_words.extend(other.unparsed_words);
        for (place, lack) in other.undefined {
            if self.undefined.get(&place).is_none_or(|known| lack.request < known.request) {
                self.undefined.insert(place, lack);
            }
        }
    }
}
