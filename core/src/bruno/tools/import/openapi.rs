//! An API description as a new folder.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::free_names::one_line;
use super::generated::{Recorder, define_base, free_base};
use super::surroundings::Surroundings;
use super::tree::{Naming, Node};
use crate::bruno::analysis::contract::generate::Generator;
use crate::bruno::analysis::contract::lock::Import;
use crate::bruno::analysis::contract::placeholders::Placeholders;
use crate::bruno::analysis::contract::print::Hash;
use crate::bruno::analysis::credentials::replace::Credential;
use crate::bruno::store::Editor;
use crate::openapi::Api;
use crate::text::listing::some_of;
use crate::{Code, Error, Location, RelPath, Result, nearest};

/// A description to import.
pub(super) struct Source<'a> {
    pub(super) at: &'a Location,
    pub(super) api: &'a Api<'a>,
    /// Only the operations with one of these; with none, all.
    pub(super) tags: &'a [String],
}

/// What an import added.
pub(super) struct Imported {
    pub(super) folder: RelPath,
    pub(super) requests: usize,
    pub(super) credentials: Vec<Credential>,
}

impl Source<'_> {
    pub(super) fn check(&self) -> Result<()> {
        self.api.require_operations().map_err(|error| error.within(self.at))?;
        let known: BTreeSet<&str> =
            self.api.operations.iter().flat_map(|operation| &operation.tags).copied().collect();
        match self.tags.iter().find(|tag| !known.contains(tag.as_str())) {
            None => Ok(()),
            Some(tag) => Err(Error::invalid(
                format!("No operation has the tag {tag:?}."),
                match &nearest(tag, known.iter().copied(), 3)[..] {
                    [] => {
                        format!("The tags are: {}.", some_of(known.iter().map(|tag| format!("{tag:?}")), 50))
                    }
                    near => format!("The nearest tags are {near:?}."),
                },
            )),
        }
    }

    pub(super) fn plan(
        &self,
        editor: &mut Editor<'_>,
        surroundings: &Surroundings<'_>,
        parent: &str,
        name: Option<&str>,
    ) -> Result<Imported> {
        let (api, format) = (self.api, editor.collection.format);
        editor.warnings.extend(api.problems());
        let mut lock = editor.lock(&*editor.snapshot()?)?;
        let spec = editor.collection.way_to(self.at);
        let base = free_base(&lock.imports, &spec, api, surroundings);
        let mut import = Import {
            spec,
            base,
            title: Hash::of(&api.title.into()),
            tags: self.tags.to_vec(),
            ..Import::default()
        };
        let is_taken = |name: &str| surroundings.has(name);
        let mut generator =
            Generator::new(api, &import, format, Placeholders::new(BTreeMap::new(), &is_taken));
        define_base(editor, &mut import, &mut generator, surroundings)?;

        let parent = editor.ensure_folder(parent)?;
        let title = if api.title.trim().is_empty() { "Untitled Collection" } else { api.title };
        let mut root = Node::folder(name.unwrap_or(&one_line(title)), "", generator.folder(""), Vec::new());
        // It gets no number, so that a second import is refused and cannot pass for the first.
        root.naming = Naming::Exact;
        let (mut recorder, mut children, mut places) = (Recorder::default(), Vec::new(), HashMap::new());
        for generated in generator.requests(|index| import.takes(&api.operations[index]))? {
            let (tag, request) = (generated.folder.clone(), recorder.node(api, generated));
            if tag.is_empty() {
                children.push(request);
                continue;
            }
            let place = *places.entry(tag).or_insert_with_key(|tag| {
                children.push(Node::folder(tag, tag, generator.folder(tag), Vec::new()));
                children.len() - 1
            });
            children[place].children.get_or_insert_default().push(request);
        }
        root.children = Some(children);
        import.folder = recorder.add(editor, &mut import, &parent, root).map_err(|error| match error.code() {
            Code::AlreadyExists | Code::ReservedName => error.with_hint(
                "Nothing was imported. To follow a changed description, use sync_openapi. Otherwise give another \
                 name or parentPath for the new folder.",
            ),
            _ => error,
        })?;
        import.operations.extend(recorder.finish(editor, api)?);
        let mut notes = Vec::new();
        let logins = &generator.placeholders.of_logins;
        if !logins.is_empty() {
            let names = some_of(logins.iter().cloned(), 10);
            notes.push(format!("The logins use these variables, whose values belong in secrets: {names}."));
        }
        notes.append(&mut generator.notes);
        let place = editor.warnings.len().min(api.problems().len() + 1);
        editor.warnings.splice(place..place, notes);

        let Placeholders { given, new: credentials, .. } = generator.placeholders;
        let imported =
            Imported { folder: import.folder.clone(), requests: import.operations.len(), credentials };
        import.variables = given;
        lock.imports.push(Import { seal: import.seal_for(api.documents), ..import });
        editor.put_lock(lock)?;
        Ok(imported)
    }
}
