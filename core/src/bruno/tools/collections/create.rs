//! `create_collection`, and the rules for where a collection may be put.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::bruno::format::Config;
use crate::bruno::model::Format;
use crate::bruno::store::{Collection, Reader, Registry, Store, Subject, names};
use crate::bruno::tools::reply::ChangeReply;
use crate::{Call, Code, Error, Location, RelPath, Result};

const GITIGNORE: &str = "# Credentials\n.env*\n\nnode_modules\n.DS_Store\nThumbs.db\n";

const NOT_REGISTERED: &str = "It was not registered, because Bruno Desktop has no workspace on this machine. \
    It can be used all the same, and list_collections finds it with discover: true.";

/// What a folder may hold and still count as empty.
const HARMLESS: [&str; 2] = [".git", ".DS_Store"];

/// The input of `create_collection`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CreateCollection {
    /// Absolute; new or empty
    root: String,
    name: String,
    /// Default yml
    format: Option<Format>,
    /// So Desktop shows it
    register: Option<bool>,
    workspace_path: Option<String>,
    dry_run: Option<bool>,
}

pub(crate) fn create(store: &Store, call: &Call, input: CreateCollection) -> Result<ChangeReply> {
    let location = store.confine(&input.root)?;
    store.refuse_to_widen_roots(&location)?;
    names::check_collection_name(&input.name)?;
    let named = input.workspace_path.as_deref().map(|path| store.workspace(Some(path))).transpose()?;
    let registers = input.register.unwrap_or(named.is_some());
    let workspace = match (registers, named) {
        (false, _) => None,
        (true, Some(named)) => Some(named),
        (true, None) => match store.workspace(None) {
            // Desktop is optional, whereas a configured workspace is expected to be there.
            Err(error) if error.code() == Code::NotFound && store.settings().workspace_paths.is_empty() => {
                None
            }
            found => Some(found.map_err(|error| error.within("It cannot be registered"))?),
        },
    };
    let collection = Collection::new(location, input.format.unwrap_or(Format::Yml));
    let marker = Config::create(collection.format, &input.name)?;

    let mut folders = vec![store.nearest_folder(&collection.location)?];
    folders.extend(workspace.iter().map(|workspace| workspace.folder.clone()));
    let changed = store.write(call, &collection, input.dry_run.unwrap_or(false)).with_locks(folders).commit(
        |editor| {
            let (root, location) = (RelPath::default(), &collection.location);
            if editor.list(&root)?.keys().any(|name| !HARMLESS.contains(&name.as_str())) {
                return Err(Error::new(
                    Code::AlreadyExists,
                    format!("{location} is not empty."),
                    "Give a new or empty folder. If it is a collection already, use it as it is.",
                ));
            }
            check_place(editor, None)?;
            editor.put(&root.join(collection.format.marker_file()), marker.text())?;
            editor.put(&root.join(".gitignore"), GITIGNORE)?;
            if let Some(workspace) = &workspace {
                let mut registry = Registry::open(workspace, editor)?;
                registry.add(&input.name, &location.absolute())?;
                registry.save(editor)?;
            } else if registers {
                editor.warnings.push(NOT_REGISTERED.into());
            }
            Ok(Subject::Folder(root))
        },
    )?;
    Ok(changed.into())
}

/// Checks that the collection being edited may be made where it is to be. `replaced` is the folder
/// that is renamed to it.
pub(super) fn check_place(reader: &Reader<'_>, replaced: Option<&Location>) -> Result<()> {
    let location = &reader.collection.location;
    if let Some(part) = location.path().parts().find(|part| names::is_never_entered(&names::fold(part))) {
        let message = format!("{location} is reserved: Bruno never looks into a folder called {part}.");
        return Err(Error::new(Code::ReservedName, message, "Choose another place."));
    }
    let mut here = location.clone();
    while let Some(parent) = here.parent() {
        if reader.store.detect(&parent)?.is_some() {
            return Err(Error::invalid(
                format!(
                    "{location} lies inside the collection {parent}, where Bruno would take it for a folder."
                ),
                "Choose a place outside every collection.",
            ));
        }
        let (name, taken) = (here.path().name(), reader.list_at(&parent)?);
        if !taken.contains_key(name) {
            let own =
                replaced.filter(|old| old.parent().as_ref() == Some(&parent)).map(|old| old.path().name());
            names::refuse_clash(here.path(), taken.keys(), own)?;
            let portable = names::portable(name)?;
            if portable != name && replaced.is_none_or(|old| old.path().name() != name) {
                let message = format!("The folder name {name:?} would not work on every system.");
                return Err(Error::invalid(message, format!("Use {portable:?} in the path instead.")));
            }
        }
        here = parent;
    }
    Ok(())
}
