//! The problems with variables, which take the whole collection to see.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::problem::{Kind, Pending, Spot};
use crate::bruno::Bruno;
use crate::bruno::collection::{Collection, Snapshot, stem};
use crate::bruno::environment::{Environment, Owner};
use crate::bruno::format::FileKind;
use crate::bruno::insight::Tree;
use crate::bruno::insight::census::Census;
use crate::bruno::insight::scopes::{DOTENV, file_of};
use crate::bruno::insight::tree::Parsed;
use crate::bruno::insight::variables::{
    Chain, InForce, Meaning, PROCESS_PREFIX, Place, Role, Scope, Undefined, Variables, fields, root_of, text,
};
use crate::{RelPath, Result};

/// What is known before the requests are read.
pub(super) struct Context<'a> {
    collection: &'a Collection,
    tree: Tree,
    variables: Variables,
    /// The collection's readable environments.
    environments: BTreeMap<RelPath, Value>,
    /// The environment that was asked for.
    chosen: Option<Environment>,
    /// What the environments mention, global ones included.
    in_environments: Census,
    has_globals: bool,
    has_dotenv: bool,
}

/// What the files that were read so far add up to.
#[derive(Default)]
pub(super) struct Tally {
    census: Census,
    /// Each place once, however many requests inherit it.
    undefined: BTreeMap<(RelPath, Spot), Lack>,
    /// The variables that more than one request can see.
    shared: Vec<(String, Pending)>,
    /// The variables of a request that it does not use.
    unused: Vec<Pending>,
    /// The words of the files that do not parse, any of which may be a variable.
    unparsed_words: BTreeSet<String>,
}

struct Lack {
    name: String,
    nearest: Option<String>,
    is_in_script: bool,
    /// The first request that lacks it.
    request: RelPath,
}

impl<'a> Context<'a> {
    pub(super) fn read(
        bruno: &Bruno,
        collection: &'a Collection,
        snapshot: &Snapshot,
        environment: Option<&str>,
        given: &[String],
    ) -> Result<Self> {
        let owner = Owner::collection(&collection.location, collection.format);
        let chosen = environment.map(|name| bruno.environment(&owner, name)).transpose()?;
        let model_of = |path: &RelPath| Some(bruno.parsed_at(collection, path).ok()??.model().clone());
        let files = snapshot.environments().into_iter();
        let environments: BTreeMap<_, _> =
            files.filter_map(|f| Some((f.path.clone(), model_of(&f.path)?))).collect();

        let globals = bruno.global_environments(collection);
        let mut in_environments = Census::default();
        for model in environments.values().chain(globals.iter().map(|(_, model)| model)) {
            in_environments.absorb(Census::of(&fields(model)));
        }

        let mut variables = Variables::default();
        // Which of several environments will be used is open, and so are their values.
        let mut define_names = |scope, model: &Value| {
            for field in fields(model).iter().filter(|field| field.role == Role::DefinedName && field.is_live)
            {
                variables.define(scope, "", field.text, None);
            }
        };
        globals.iter().for_each(|(_, model)| define_names(Scope::Global, model));
        match &chosen {
            Some(chosen) => variables.add_flattened(Scope::Environment, collection.format, chosen),
            None => environments.values().for_each(|model| define_names(Scope::Environment, model)),
        }
        given.iter().for_each(|name| variables.define(Scope::Data, "", name, None));
        let dotenv = bruno.dotenv_names(collection);
        dotenv.iter().flatten().for_each(|name| variables.add_process_name(DOTENV, name));
        bruno.add_run_time_names(collection, snapshot, &mut variables);

        let tree = Tree::read(bruno, collection, snapshot.requests().map(|file| &file.path));
        Ok(Self {
            collection,
            tree,
            variables,
            environments,
            chosen,
            in_environments,
            has_globals: !globals.is_empty(),
            has_dotenv: dotenv.is_some(),
        })
    }

    /// What one file adds.
    pub(super) fn tally(&self, path: &RelPath, parsed: &Parsed) -> Tally {
        let fields = fields(parsed.model());
        let mut tally = Tally { census: Census::of(&fields), ..Tally::default() };
        tally.census.add_spelled_in(parsed.text());
        let defined = fields.iter().filter(|field| field.role == Role::DefinedName && field.is_live);
        let unused = defined.filter(|field| !field.text.is_empty()).map(|field| {
            let message = format!("The variable {:?} is never used.", field.text);
            (
                field.text.to_owned(),
                Pending::new(Kind::UnusedVariable, path, Spot::at(&field.pointer, 0), message),
            )
        });
        if !matches!(parsed, Parsed::Document(FileKind::Request, _)) {
            tally.shared.extend(unused);
            return tally;
        }
        let chain = self.tree.chain(path, parsed.model());
        let in_force = self.variables.in_force(&chain);
        let usage = in_force.usage();
        for (name, problem) in unused.filter(|_| !usage.may_use_others) {
            if !usage.used.contains(&name)
                && !tally.census.may_use(&name)
                && !self.in_environments.may_use(&name)
            {
                tally.unused.push(problem);
            }
        }
        for undefined in &usage.undefined {
            if let Some(place) = self.place_of(&chain, undefined) {
                let lack = || Lack::new(&in_force, &undefined.name, undefined.is_in_script, path);
                tally.undefined.entry(place).or_insert_with(lack);
            }
        }
        tally
    }

    /// The problems that are left once every file has been counted.
    pub(super) fn conclude(&self, mut tally: Tally) -> Vec<Pending> {
        self.add_lacks_of_environments(&mut tally);
        let Tally { census, undefined, shared, mut unused, unparsed_words } = tally;
        let is_unused = |name: &str| {
            !unparsed_words.contains(root_of(name))
                && !census.may_use(name)
                && !self.in_environments.may_use(name)
        };
        unused.extend(shared.into_iter().filter(|(name, _)| is_unused(name)).map(|(_, problem)| problem));
        let undefined = undefined.into_iter().filter(|(_, lack)| {
            lack.name.starts_with(PROCESS_PREFIX) || !unparsed_words.contains(root_of(&lack.name))
        });
        let undefined = undefined.filter_map(|((path, spot), lack)| {
            let (kind, message) = self.describe(&lack, &path, &census)?;
            Some(Pending::new(kind, &path, spot, message))
        });
        undefined.chain(unused).chain(self.broken_inheritance()).collect()
    }

    pub(super) fn secrets_without_value(&self, bruno: &Bruno) -> Result<Vec<Pending>> {
        let owner = Owner::collection(&self.collection.location, self.collection.format);
        let (mut keys, mut places) = (Vec::new(), Vec::new());
        for (path, model) in &self.environments {
            for (index, row) in model["variables"].as_array().into_iter().flatten().enumerate() {
                let name = text(&row["name"]);
                if row["secret"] == true && row["enabled"] != false && self.is_in_question(path, name) {
                    keys.push(owner.secret(stem(path), name));
                    places.push((path, Spot::at(format!("/variables/{index}/name"), 0)));
                }
            }
        }
        let lacking =
            bruno.secret_values(&keys)?.into_iter().zip(keys.iter().zip(places)).filter(|(v, _)| v.is_none());
        Ok(lacking
            .map(|(_, (key, (path, at)))| {
                Pending::new(Kind::SecretWithoutValue, path, at, key.missing_hint())
            })
            .collect())
    }

    /// Whether the variable `name` of the environment at `path` is part of what was asked about.
    fn is_in_question(&self, path: &RelPath, name: &str) -> bool {
        let mut variables = self.chosen.iter().flat_map(|chosen| &chosen.variables);
        self.chosen.is_none()
            || variables.any(|variable| variable.name == name && variable.environment == stem(path))
    }

    /// A value may refer to any request's variable, so only a name that no file has is lacking.
    fn add_lacks_of_environments(&self, tally: &mut Tally) {
        let nothing = Value::Null;
        let chain = Chain::new(None, [], ("", &nothing));
        let in_force = self.variables.in_force(&chain);
        for (path, model) in self.environments.iter().filter(|_| self.chosen.is_none()) {
            for field in
                fields(model).iter().filter(|field| field.role == Role::VariableValue && field.is_live)
            {
                for mention in field.mentions() {
                    let is_given =
                        [mention.name, root_of(mention.name)].iter().any(|n| tally.census.given.contains(*n));
                    if !is_given && in_force.meaning(mention.name) == Meaning::Undefined {
                        let lack = Lack::new(&in_force, mention.name, false, path);
                        tally.undefined.insert((path.clone(), Spot::at(&field.pointer, mention.start)), lack);
                    }
                }
            }
        }
    }

    fn broken_inheritance(&self) -> Vec<Pending> {
        let format = self.collection.format;
        let owner = Owner::collection(&self.collection.location, format);
        let model_of =
            |name: &str| self.environments.get(&RelPath::default().join(file_of(format, name))).cloned();
        let of_file = |(path, model): (&RelPath, &Value)| {
            let warning = Environment::flatten(&owner, stem(path), model.clone(), model_of).warnings.pop()?;
            Some(Pending::new(Kind::Misread, path, Spot::at("/extends", 0), warning))
        };
        self.environments.iter().filter_map(of_file).collect()
    }

    fn place_of(&self, chain: &Chain<'_>, undefined: &Undefined) -> Option<(RelPath, Spot)> {
        let mut path = RelPath::default().join(&undefined.source);
        let layer = chain.layers().iter().find(|layer| layer.source == undefined.source);
        let model = layer.map(|layer| layer.model).or_else(|| self.environments.get(&path))?;
        let pointer = match &undefined.place {
            Place::Field(pointer) => pointer.clone(),
            Place::ValueOf(name) => {
                let list = if layer.is_some() { "/request/vars/req" } else { "/variables" };
                let rows = model.pointer(list)?.as_array()?;
                let index = rows.iter().rposition(|row| row["name"] == **name && row["enabled"] != false)?;
                format!("{list}/{index}/value")
            }
        };
        if pointer.starts_with("/config/") {
            path = RelPath::default().join(self.collection.format.marker_file());
        }
        Some((path, Spot::at(pointer, undefined.offset)))
    }

    fn describe(&self, lack: &Lack, path: &RelPath, census: &Census) -> Option<(Kind, String)> {
        let name = &lack.name;
        // The workspace is often on the user's machine only, and not in the repository.
        if !self.has_globals && census.global.contains(root_of(name)) {
            return None;
        }
        let mut is_sure = !lack.is_in_script;
        let mut message = match (name.strip_prefix(PROCESS_PREFIX), &self.chosen) {
            // Without a `.env`, the collection expects the names from whoever runs it.
            (Some(_), _) if !self.has_dotenv => return None,
            (Some(rest), _) => {
                is_sure = false;
                format!("{rest:?} is not in {DOTENV}, so it must come from the process environment")
            }
            (None, Some(chosen)) => {
                format!("The variable {name:?} is not defined with the environment {:?}", chosen.name)
            }
            (None, None) => format!("The variable {name:?} is not defined"),
        };
        if lack.request != *path {
            message += &format!(" for {}", lack.request);
        }
        message.push('.');
        if census.given.contains(name) {
            message += " It has a definition that is disabled or does not apply here.";
        } else if let Some(nearest) = &lack.nearest {
            message += &format!(" Did you mean {nearest:?}?");
        }
        if is_sure && census.has_computed_writes {
            is_sure = false;
            message += " A script that sets variables by computed names may supply it.";
        }
        Some((if is_sure { Kind::UndefinedVariable } else { Kind::PossiblyUndefinedVariable }, message))
    }
}

impl Lack {
    fn new(in_force: &InForce<'_>, name: &str, is_in_script: bool, request: &RelPath) -> Self {
        let nearest = in_force.nearest(name).map(str::to_owned);
        Self { name: name.to_owned(), nearest, is_in_script, request: request.clone() }
    }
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
        self.census.absorb(other.census);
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
