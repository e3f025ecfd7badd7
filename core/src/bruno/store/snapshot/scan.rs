//! Taking snapshots, and reusing what has not changed since the last one.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::{File, Snapshot};
use crate::bruno::format::{Config, Summary, summarize};
use crate::bruno::model::FileKind;
use crate::bruno::store::{Collection, ENVIRONMENTS, Store, names};
use crate::ports::storage::{Contents, Entry, Fault, Kind, Limit, Stamp, StorageError, Visit};
use crate::revision::Revision;
use crate::{Code, Error, RelPath, Result};

/// The most files in all cached snapshots together.
pub(in crate::bruno::store) const MOST_CACHED_FILES: usize = 50_000;
/// What a snapshot costs besides its files, counted in files.
const OVERHEAD: usize = 10;

/// What a scan found.
#[derive(Default)]
struct Found {
    files: Vec<Entry>,
    /// Each with the reason if it could not be entered.
    folders: BTreeMap<RelPath, Option<Error>>,
    odd_names: Vec<RelPath>,
}

impl Store {
    /// What the collection holds now. If nothing has changed, this is the same `Arc` as last time.
    pub(crate) fn snapshot(&self, collection: &Collection) -> Result<Arc<Snapshot>> {
        self.folder_snapshot(collection, &RelPath::default())
    }

    /// What one folder holds now, without a look at the rest of the collection.
    pub(crate) fn folder_snapshot(&self, collection: &Collection, top: &RelPath) -> Result<Arc<Snapshot>> {
        let previous =
            self.snapshots.get(&collection.location).filter(|known| known.format == collection.format);
        let ignore = self.ignored_on_disk(collection, previous.as_deref());
        let found = self.scan(collection, top, &ignore)?;
        let snapshot = match previous {
            Some(previous) if top.is_root() && is_current(&previous, &found) => previous,
            previous => {
                let files = self.load(collection, found.files, previous.as_deref())?;
                Arc::new(Snapshot::new(collection, top, ignore, files, found.folders, found.odd_names))
            }
        };
        if top.is_root() {
            self.snapshots.keep(&collection.location, snapshot.clone(), snapshot.by_path.len() + OVERHEAD);
        }
        Ok(snapshot)
    }

    /// [`Reader::ignored`], without parsing a marker file that has not changed since `previous`.
    fn ignored_on_disk(&self, collection: &Collection, previous: Option<&Snapshot>) -> Vec<RelPath> {
        let marker = collection.marker_file();
        if let Some(previous) = previous
            && let Ok(Some(now)) = self.ports.storage.metadata(&collection.at(&marker))
            && previous.file(&marker).is_some_and(|file| file.stamp.vouches_for(now.stamp))
        {
            return previous.ignore.clone();
        }
        self.reader(collection).ignored()
    }

    fn scan(&self, collection: &Collection, top: &RelPath, ignore: &[RelPath]) -> Result<Found> {
        let visit = |path: &RelPath, kind: Kind| {
            let joined = if top.is_root() { None } else { Some(top.join(path)) };
            let path = joined.as_ref().unwrap_or(path);
            match kind {
                _ if path.as_str() == collection.format.marker_file() => Visit::List,
                _ if ignore.contains(path) || names::is_never_entered(path.name()) => Visit::Skip,
                Kind::Folder
                    if path.parts().next() == Some(ENVIRONMENTS) && path.as_str() != ENVIRONMENTS =>
                {
                    Visit::Skip
                }
                Kind::Folder if names::is_dotenv(path.name()) => Visit::Skip,
                Kind::Folder => Visit::Enter,
                Kind::Link if path.as_str() == ENVIRONMENTS => Visit::List,
                _ if collection.kind_of(path).is_some() => Visit::List,
                _ => Visit::Skip,
            }
        };
        // The limit is on files. Folders get as much room again, so that no tree is endless.
        let limit = self.settings.snapshot_file_limit;
        let with_folders = Limit { most: limit.most.saturating_mul(2).saturating_add(1000), ..limit };
        let odd_names = RefCell::new(Vec::new());
        let note_odd_name = |path: &RelPath, kind| {
            if visit(path, kind) != Visit::Skip {
                odd_names.borrow_mut().push(top.join(path));
            }
        };
        let entries = match self.ports.storage.scan_noting_odd_names(
            &collection.at(top),
            with_folders,
            &visit,
            &note_odd_name,
        ) {
            Err(StorageError { fault: Fault::TooLarge { .. }, .. }) => {
                Err(too_large(collection, limit, "files"))
            }
            entries => entries.map_err(Error::from),
        };
        let (mut files, mut folders, mut odd_names) = (Vec::new(), BTreeMap::new(), odd_names.take());
        for mut entry in entries? {
            if !top.is_root() {
                entry.path = top.join(&entry.path);
            }
            let is_environments = entry.path.as_str() == ENVIRONMENTS;
            if is_environments && entry.metadata.kind == Kind::Link {
                // Collections share their environments in this way, and Bruno follows the link.
                match self.scan(collection, &entry.path, ignore) {
                    Ok(linked) => {
                        files.extend(linked.files);
                        odd_names.extend(linked.odd_names);
                    }
                    Err(error) => drop(folders.insert(entry.path, Some(error))),
                }
            } else if entry.metadata.kind != Kind::Folder {
                files.push(entry);
            } else if !is_environments || entry.fault.is_some() {
                let fault = entry.fault.map(|fault| fault.at(&collection.at(&entry.path)).into());
                folders.insert(entry.path, fault);
            }
        }
        if files.len() as u64 > limit.most {
            return Err(too_large(collection, limit, "files"));
        }
        odd_names.sort();
        Ok(Found { files, folders, odd_names })
    }

    /// Reads and parses the files that `previous` cannot vouch for.
    fn load(
        &self,
        collection: &Collection,
        entries: Vec<Entry>,
        previous: Option<&Snapshot>,
    ) -> Result<HashMap<RelPath, Arc<File>>> {
        let (file_limit, byte_limit) = (self.settings.file_limit, self.settings.snapshot_byte_limit);
        let known = |path: &RelPath| previous?.file(path);
        let mut files = HashMap::with_capacity(entries.len());
        let (mut stale, mut kept_bytes) = (Vec::new(), 0);
        for entry in entries {
            match known(&entry.path).filter(|file| file.stamp.vouches_for(entry.metadata.stamp)) {
                Some(file) => {
                    kept_bytes += file.len;
                    files.insert(entry.path, file.clone());
                }
                None => stale.push(entry),
            }
        }
        let to_read = stale.iter().map(|entry| entry.metadata.len).filter(|len| *len <= file_limit.most);
        if to_read.fold(kept_bytes, u64::saturating_add) > byte_limit.most {
            return Err(too_large(collection, byte_limit, "bytes"));
        }

        // A scan does not know the size of what a link leads to, so the bytes are counted again.
        let bytes = AtomicU64::new(kept_bytes);
        let loaded: Vec<OnceLock<Arc<File>>> = stale.iter().map(|_| OnceLock::new()).collect();
        let paths: Vec<&RelPath> = stale.iter().map(|entry| &entry.path).collect();
        self.ports.storage.read_many(&collection.location, &paths, file_limit, &|index, contents| {
            let (Some(path), Some(slot)) = (paths.get(index), loaded.get(index)) else { return };
            let len = contents.iter().flatten().map(|contents| contents.bytes.len() as u64).sum();
            if bytes.fetch_add(len, Ordering::Relaxed) + len <= byte_limit.most
                && let Some(contents) = contents.transpose()
            {
                slot.get_or_init(|| Arc::new(describe(collection, path, contents, known(path))));
            }
        });
        if bytes.into_inner() > byte_limit.most {
            return Err(too_large(collection, byte_limit, "bytes"));
        }
        let loaded = stale.into_iter().zip(loaded);
        files.extend(loaded.filter_map(|(entry, slot)| Some((entry.path, slot.into_inner()?))));
        Ok(files)
    }
}

fn is_current(snapshot: &Snapshot, found: &Found) -> bool {
    let vouched =
        |entry: &Entry| snapshot.file(&entry.path).is_some_and(|f| f.stamp.vouches_for(entry.metadata.stamp));
    snapshot.by_path.len() == found.files.len()
        && snapshot.scanned_folders == found.folders
        && snapshot.odd_names == found.odd_names
        && found.files.iter().all(vouched)
}

fn describe(
    collection: &Collection,
    path: &RelPath,
    contents: Result<Contents, StorageError>,
    known: Option<&Arc<File>>,
) -> File {
    let role = collection.kind_of(path);
    let (path, kind) = (path.clone(), role.unwrap_or(FileKind::Collection));
    let Contents { bytes, stamp } = match contents {
        Ok(contents) => contents,
        Err(error) => {
            let summary = Err(Box::new(error.into()));
            return File {
                path,
                kind,
                revision: None,
                summary,
                is_foreign: false,
                len: 0,
                stamp: Stamp::UNSETTLED,
            };
        }
    };
    let revision = Some(Revision::of(&bytes));
    let summary = match known.filter(|known| known.revision == revision) {
        Some(known) => known.summary.clone(),
        None => match role {
            Some(kind) => summarize(collection.format, kind, &bytes)
                .map_err(|cause| cause.without_excerpt().in_file(&path)),
            None => Config::parse(collection.format, &path, &bytes).map(|_| Summary::default()),
        }
        .map_err(Box::new),
    };
    let is_foreign = summary.is_err() && collection.is_foreign(&path, &bytes);
    File { path, kind, revision, summary, is_foreign, len: bytes.len() as u64, stamp }
}

fn too_large(collection: &Collection, limit: Limit, unit: &str) -> Error {
    let Limit { most, setting } = limit;
    Error::new(
        Code::LimitExceeded,
        format!(
            "The collection {} has more than {most} {unit}, the limit that {setting} sets.",
            collection.location
        ),
        format!("Raise {setting} and restart the server, or add folders to the collection's ignore list."),
    )
    .with("setting", setting)
}
