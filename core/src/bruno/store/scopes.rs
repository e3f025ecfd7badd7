//! The one assembly of the variables that come from outside a request's chain: environments,
//! workspaces, `.env` and the process. Resolving, checking, searching and running all start here.

use std::collections::{BTreeMap, HashSet};

use super::allowlist;
use super::workspaces::WORKSPACE_FILE;
use super::{Collection, DOTENV, LoadedEnvironment, Reader, Workspace};
use crate::bruno::analysis::variables::{PROCESS_PREFIX, Scope, Variables, dotenv};
use crate::text::encoding;
use crate::{Code, Error, Location, RelPath, Result};

/// Which of a collection's, or a workspace's, environments apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Choice<'a> {
    None,
    /// The one that the collection's configuration names, if any.
    Default,
    Named(&'a str),
    /// Any of them may, so their names count as defined and their values as unknown.
    Every,
}

/// Everything that defines variables for a collection's requests, besides its own files.
pub(crate) struct Scopes {
    /// The chosen global environment, or all that may be chosen.
    pub(crate) globals: Vec<LoadedEnvironment>,
    /// The same for the collection's own.
    pub(crate) environments: Vec<LoadedEnvironment>,
    /// `Err` if there is a `.env` that cannot be read, which keeps a request from being sent.
    pub(crate) dotenv: Result<Option<Dotenv>>,
    /// What was left out, and why.
    pub(crate) warnings: Vec<String>,
    /// The names and their definitions. It holds no secret and no value of `.env`.
    pub(crate) variables: Variables,
}

/// A collection's `.env`.
#[derive(Clone)]
pub(crate) struct Dotenv {
    pub(crate) text: String,
    /// The names and values, in order.
    pub(crate) entries: Vec<(String, String)>,
}

/// The names in the `.env` files of a collection's workspaces, each with its file. Desktop reads those
/// files, and `bru` does not.
pub(crate) struct WorkspaceDotenv(BTreeMap<String, Location>);

impl WorkspaceDotenv {
    /// What to say of an undefined variable, such as `process.env.KEY`, if it is one of them.
    pub(crate) fn warning(&self, variable: &str) -> Option<String> {
        let name = variable.strip_prefix(PROCESS_PREFIX)?;
        Some(format!(
            "{name:?} is only in the workspace's {}, which Desktop reads and bru does not, so it is undefined \
             in a run. Copy it to a {DOTENV} in the collection's own folder.",
            self.0.get(name)?
        ))
    }
}

impl Reader<'_> {
    /// Fails only if an environment that was named cannot be read. The keychain is not asked.
    pub(crate) fn scopes(&self, environment: Choice<'_>, global: Choice<'_>) -> Result<Scopes> {
        let mut warnings = Vec::new();
        let globals = match global {
            Choice::None | Choice::Default => Vec::new(),
            Choice::Named(name) => {
                vec![self.global_environment(name).map_err(|error| error.within("globalEnvironment"))?]
            }
            Choice::Every => self.global_environments(&mut warnings),
        };
        let environments = match environment {
            Choice::None => Vec::new(),
            Choice::Default => Vec::from_iter(self.default_environment(&mut warnings)),
            Choice::Named(name) => vec![self.load_environment(&self.find_environment(name)?)?],
            // The broken ones are files of the collection, and are reported as such.
            Choice::Every => self.all_environments().0,
        };
        let dotenv = self.dotenv(&mut warnings);

        let mut variables = Variables::default();
        for (scope, choice, loaded) in
            [(Scope::Global, global, &globals), (Scope::Environment, environment, &environments)]
        {
            for LoadedEnvironment { owner, flat, .. } in loaded {
                if choice == Choice::Every {
                    variables.add_possible_environment(scope, flat);
                } else {
                    variables.add_environment(scope, flat, |name| owner.environment_file(name).to_string());
                    warnings.extend_from_slice(&flat.warnings);
                }
            }
        }
        for (name, _) in allowlist::passed(&self.store.settings.run) {
            variables.add_process_name("the process environment", &name.to_string_lossy());
        }
        for (name, _) in dotenv.iter().flatten().flat_map(|dotenv| &dotenv.entries) {
            variables.add_process_name(DOTENV, name);
        }
        Ok(Scopes { globals, environments, dotenv, warnings, variables })
    }

    /// The readable global environments around the collection. It may wait for a workspace's lock,
    /// so it must not be called from a plan.
    pub(crate) fn global_environments(&self, warnings: &mut Vec<String>) -> Vec<LoadedEnvironment> {
        let (around, mut all) = (self.workspaces_around(), Vec::new());
        for (known, error) in self.store.unreadable_workspaces() {
            if around.iter().all(|workspace| workspace.location != known.folder) {
                warnings.push(format!(
                    "A workspace that may register the collection was left out: {}",
                    error.message()
                ));
            }
        }
        for workspace in around {
            let (loaded, errors) = self.of(&workspace).all_environments();
            all.extend(loaded.into_iter().map(without_external_secrets));
            for error in errors {
                warnings.push(format!(
                    "A global environment of {} was left out: {}",
                    workspace.location,
                    error.message()
                ));
            }
        }
        all
    }

    /// Only for explaining a lack, so a file that cannot be read is passed over.
    pub(crate) fn workspace_dotenv(&self) -> WorkspaceDotenv {
        let mut names = BTreeMap::new();
        for workspace in self.workspaces_around() {
            let Ok(Some(dotenv)) = self.of(&workspace).dotenv(&mut Vec::new()) else { continue };
            for (name, _) in dotenv.entries {
                names.entry(name).or_insert_with(|| workspace.location.join(DOTENV));
            }
        }
        WorkspaceDotenv(names)
    }

    /// That of the first workspace around the collection that has one of this name, broken or not.
    fn global_environment(&self, name: &str) -> Result<LoadedEnvironment> {
        let mut not_found = Error::new(
            Code::NotFound,
            format!(
                "{} belongs to no workspace, so it has no global environments.",
                self.collection.location
            ),
            "Leave globalEnvironment out, or register the collection in the workspace.",
        );
        for workspace in self.workspaces_around() {
            let reader = self.of(&workspace);
            match reader.find_environment(name) {
                Err(error) if error.code() == Code::NotFound => not_found = error,
                file => {
                    self.refuse_unknown_precedence(name, Some(&workspace))?;
                    let loaded =
                        reader.load_environment(&file?).map_err(|error| error.within(&workspace.location));
                    return loaded.map(without_external_secrets);
                }
            }
        }
        self.refuse_unknown_precedence(name, None)?;
        Err(not_found)
    }

    /// A workspace whose file cannot be read may register the collection. If it has an environment of
    /// this name that would then win over that of `chosen`, a request could go to the wrong host.
    fn refuse_unknown_precedence(&self, name: &str, chosen: Option<&Collection>) -> Result<()> {
        let is_chosen = |known: &Workspace| chosen.is_some_and(|chosen| chosen.location == known.folder);
        let winner = self.store.workspaces_of(&self.collection).into_iter().find(is_chosen);
        let earlier: Vec<Workspace> =
            self.store.workspaces().into_iter().take_while(|known| Some(known) != winner.as_ref()).collect();
        for (known, error) in self.store.unreadable_workspaces() {
            if earlier.contains(&known)
                && !is_chosen(&known)
                && self.of(&known.as_collection()).find_environment(name).is_ok()
            {
                return Err(
                    error.within(format!("A workspace that may register the collection has {name:?}"))
                );
            }
        }
        Ok(())
    }

    fn default_environment(&self, warnings: &mut Vec<String>) -> Option<LoadedEnvironment> {
        let config = self.config().ok()?;
        let file = self.find_environment(config.view().default_environment()?);
        match file.and_then(|file| self.load_environment(&file)) {
            Ok(environment) => Some(environment),
            Err(error) => {
                warnings
                    .push(format!("The collection's default environment was not used: {}", error.message()));
                None
            }
        }
    }

    fn dotenv(&self, warnings: &mut Vec<String>) -> Result<Option<Dotenv>> {
        let bytes = match self.read(&RelPath::default().join(DOTENV)) {
            Ok(Some(bytes)) => bytes,
            Ok(None) => return Ok(None),
            // Python's virtual environments are folders of that name.
            Err(error) if matches!(error.code(), Code::InvalidArgument | Code::PathNotAllowed) => {
                warnings.push(format!("{DOTENV} was not loaded: {}", error.message()));
                return Ok(None);
            }
            Err(error) => return Err(error),
        };
        // As in Bruno, a byte of another encoding does no harm in a comment. In a value it would be
        // sent as something else, and UTF-16 would give no values at all.
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let entries = dotenv::parse(&text);
        if text.contains('\0') || entries.iter().any(|(_, value)| value.contains(char::REPLACEMENT_CHARACTER))
        {
            encoding::decode(&bytes).map_err(|cause| cause.without_excerpt().in_file(DOTENV))?;
        }
        Ok(Some(Dotenv { text, entries }))
    }

    /// The workspaces whose global environments apply: the known ones that register or hold the
    /// collection, and the nearest one above it, which is where `bru` looks. A collection with none of
    /// those has the default workspace's.
    fn workspaces_around(&self) -> Vec<Collection> {
        let (store, own) = (self.store, &self.collection.location);
        let holding = store.workspaces().into_iter().filter(|known| own.below(&known.folder).is_some());
        let known =
            store.workspaces_of(&self.collection).into_iter().chain(holding).map(|known| known.folder);
        let mut above = std::iter::successors(Some(own.clone()), Location::parent);
        let nearest =
            above.find(|folder| matches!(store.metadata(&folder.join(WORKSPACE_FILE)), Ok(Some(_))));
        let mut seen = HashSet::new();
        let mut folders: Vec<Location> =
            known.chain(nearest).filter(|folder| seen.insert(folder.absolute())).collect();
        if folders.is_empty() {
            folders.extend(store.workspace(None).ok().map(|default| default.folder));
        }
        folders.into_iter().map(Collection::of_workspace).collect()
    }
}

/// `bru` fetches external secrets for a collection's environment alone.
fn without_external_secrets(mut global: LoadedEnvironment) -> LoadedEnvironment {
    global.flat.external_secrets = None;
    global.flat.external_names.clear();
    global
}
