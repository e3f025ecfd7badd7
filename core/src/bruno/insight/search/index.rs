//! The digests of a collection's requests, kept between calls for as long as they are true.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use serde_json::Value;

use super::digest::Digest;
use crate::bruno::Bruno;
use crate::bruno::collection::{Collection, File, Snapshot};
use crate::bruno::format::FileKind;
use crate::bruno::insight::Tree;
use crate::bruno::insight::variables::{Scope, Variables, enabled_rows, text};
use crate::revision::Revision;
use crate::{Location, RelPath};

/// The most memory for all indexes. A collection too large for it is read anew for each search.
const MOST_BYTES: usize = 64 << 20;
const MOST_COLLECTIONS: usize = 64;

/// The indexes that were used last, the newest first.
#[derive(Default)]
pub(in crate::bruno) struct Cache(Mutex<VecDeque<Arc<Index>>>);

/// The readable requests of one collection, in the CLI's order.
pub(super) struct Index {
    location: Location,
    /// The collection's revision, unless a file changed while it was being read.
    revision: Option<Revision>,
    /// Covers the files that requests inherit from and the environments. Digests depend on them
    /// for the variables that a request uses.
    shared_revision: Revision,
    bytes: usize,
    pub(super) entries: Vec<Entry>,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) file: Arc<File>,
    /// Of the bytes that were digested.
    revision: Revision,
    pub(super) digest: Arc<Digest>,
}

impl Cache {
    fn lock(&self) -> MutexGuard<'_, VecDeque<Arc<Index>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep(&self, index: &Arc<Index>) {
        let mut kept = self.lock();
        kept.retain(|other| other.location != index.location);
        if index.bytes <= MOST_BYTES {
            kept.push_front(index.clone());
        }
        kept.truncate(MOST_COLLECTIONS);
        let mut bytes = 0;
        kept.retain(|index| {
            bytes += index.bytes;
            bytes <= MOST_BYTES
        });
    }
}

impl Bruno {
    /// Notes the names that any request of the collection sets, or a file that one inherits from.
    pub(in crate::bruno::insight) fn add_run_time_names(
        &self,
        collection: &Collection,
        snapshot: &Snapshot,
        variables: &mut Variables,
    ) {
        for entry in &self.search_index(collection, snapshot).entries {
            entry.digest.sets().for_each(|name| variables.add_run_time_name(entry.file.path.as_str(), name));
        }
        for file in snapshot.files().filter(|file| file.kind == FileKind::Folder) {
            if let Ok(Some(parsed)) = self.parsed_at(collection, &file.path) {
                variables.add_set_by(file.path.as_str(), parsed.model());
            }
        }
    }

    pub(super) fn search_index(&self, collection: &Collection, snapshot: &Snapshot) -> Arc<Index> {
        let previous =
            self.insights.lock().iter().find(|index| index.location == collection.location).cloned();
        let index = match previous {
            Some(previous) if previous.revision == Some(snapshot.revision) => previous,
            previous => Arc::new(self.build_index(collection, snapshot, previous.as_deref())),
        };
        self.insights.keep(&index);
        index
    }

    fn build_index(&self, collection: &Collection, snapshot: &Snapshot, previous: Option<&Index>) -> Index {
        let marker = snapshot.file(&RelPath::default().join(collection.format.marker_file()));
        let shared = snapshot.files().filter(|file| file.kind != FileKind::Request).chain(marker);
        let shared_revision = Revision::of_parts(shared.flat_map(|file| {
            [file.path.as_str().as_bytes(), file.revision.as_ref().map_or(&[], Revision::as_ref)]
        }));
        let previous = previous.filter(|previous| previous.shared_revision == shared_revision);
        let known: HashMap<&RelPath, &Entry> =
            previous.iter().flat_map(|index| &index.entries).map(|entry| (&entry.file.path, entry)).collect();
        let files: Vec<&Arc<File>> = snapshot.requests().filter(|file| file.summary.is_ok()).collect();
        let reused = |file: &Arc<File>| {
            let entry = known.get(&file.path).filter(|entry| Some(entry.revision) == file.revision)?;
            Some(Entry { file: file.clone(), ..(*entry).clone() })
        };
        let slots: Vec<OnceLock<Entry>> =
            files.iter().map(|file| reused(file).map(OnceLock::from).unwrap_or_default()).collect();

        let stale: Vec<_> = files.iter().zip(&slots).filter(|(_, slot)| slot.get().is_none()).collect();
        let paths: Vec<&RelPath> = stale.iter().map(|(file, _)| &file.path).collect();
        let tree = Tree::read(self, collection, paths.iter().copied());
        let variables = self.all_environments_at_once(collection, snapshot);
        self.parse_each(collection, &paths, |index, path, parsed| {
            let (Some((file, slot)), Ok(parsed)) = (stale.get(index), parsed) else { return };
            let usage = variables.in_force(&tree.chain(path, parsed.model())).usage();
            let digest = Arc::new(Digest::new(parsed.model(), usage));
            slot.get_or_init(|| Entry {
                file: Arc::clone(file),
                revision: Revision::of(parsed.text()),
                digest,
            });
        });

        let entries: Vec<Entry> = slots.into_iter().filter_map(OnceLock::into_inner).collect();
        let is_exact =
            entries.len() == files.len() && entries.iter().all(|e| Some(e.revision) == e.file.revision);
        Index {
            location: collection.location.clone(),
            revision: is_exact.then_some(snapshot.revision),
            shared_revision,
            bytes: entries.iter().map(|entry| size_of::<Entry>() + entry.digest.bytes()).sum(),
            entries,
        }
    }

    /// Each name with the list of its values, so that a request counts as using whatever it would
    /// use in any environment.
    fn all_environments_at_once(&self, collection: &Collection, snapshot: &Snapshot) -> Variables {
        let mut values: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        for file in snapshot.environments() {
            let Ok(Some(parsed)) = self.parsed_at(collection, &file.path) else { continue };
            for row in enabled_rows(&parsed.model()["variables"]) {
                values.entry(text(&row["name"]).to_owned()).or_default().push(row["value"].clone());
            }
        }
        let mut variables = Variables::default();
        for (name, values) in values {
            variables.define(Scope::Environment, "", &name, Some(values.into()));
        }
        variables
    }
}
