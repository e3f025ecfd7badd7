//! The digests of a collection's requests, cached between calls for as long as they are true.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::{Choice, File, Reader, Snapshot};
use crate::bruno::analysis::digest::Digest;
use crate::bruno::analysis::variables::Variables;
use crate::bruno::model::FileKind;
use crate::revision::Revision;
use crate::{RelPath, Result};

/// The most memory for all indexes. A collection too large for it is read anew for each search.
pub(super) const MOST_CACHED_BYTES: usize = 64 << 20;
/// What an index and its place in the cache cost besides the digests.
const OVERHEAD: usize = 16 << 10;

/// The readable requests of one collection, in the CLI's order.
pub(crate) struct RequestIndex {
    /// The collection's revision, unless a file changed while it was being read.
    revision: Option<Revision>,
    /// Covers the files that requests inherit from and the environments. Digests depend on them
    /// for the variables that a request uses.
    shared_revision: Revision,
    bytes: usize,
    pub(crate) requests: Vec<IndexedRequest>,
}

#[derive(Clone)]
pub(crate) struct IndexedRequest {
    pub(crate) file: Arc<File>,
    /// Of the bytes that were digested.
    revision: Revision,
    pub(crate) digest: Arc<Digest>,
}

impl Reader<'_> {
    /// Notes the names that any request of the collection sets, or a folder that one inherits from.
    pub(crate) fn add_run_time_names(&self, snapshot: &Snapshot, variables: &mut Variables) -> Result<()> {
        for request in &self.request_index(snapshot)?.requests {
            request
                .digest
                .sets()
                .for_each(|name| variables.add_run_time_name(request.file.path.as_str(), name));
        }
        for file in snapshot.files().filter(|file| file.kind == FileKind::Folder) {
            if let Ok(Some(parsed)) = self.file(&file.path) {
                variables.add_set_by(file.path.as_str(), parsed.model());
            }
        }
        Ok(())
    }

    pub(crate) fn request_index(&self, snapshot: &Snapshot) -> Result<Arc<RequestIndex>> {
        let (cache, location) = (&self.store.request_indexes, &self.collection.location);
        let index = match cache.get(location) {
            Some(previous) if previous.revision == Some(snapshot.revision) => previous,
            previous => Arc::new(self.build_index(snapshot, previous.as_deref())?),
        };
        if index.bytes <= MOST_CACHED_BYTES {
            cache.keep(location, index.clone(), index.bytes + OVERHEAD);
        }
        Ok(index)
    }

    fn build_index(&self, snapshot: &Snapshot, previous: Option<&RequestIndex>) -> Result<RequestIndex> {
        let marker = snapshot.file(&self.collection.marker_file());
        let shared = snapshot.files().filter(|file| file.kind != FileKind::Request).chain(marker);
        let shared_revision = Revision::of_parts(shared.flat_map(|file| {
            [file.path.as_str().as_bytes(), file.revision.as_ref().map_or(&[], Revision::as_ref)]
        }));
        let reusable = previous.iter().filter(|previous| previous.shared_revision == shared_revision);
        let known: HashMap<&RelPath, &IndexedRequest> =
            reusable.flat_map(|index| &index.requests).map(|request| (&request.file.path, request)).collect();
        let files: Vec<&Arc<File>> = snapshot.requests().filter(|file| file.summary.is_ok()).collect();
        let slot = |file: &&Arc<File>| match known.get(&file.path) {
            Some(&request) if Some(request.revision) == file.revision => {
                OnceLock::from(IndexedRequest { file: Arc::clone(file), ..request.clone() })
            }
            _ => OnceLock::new(),
        };
        let slots: Vec<OnceLock<IndexedRequest>> = files.iter().map(slot).collect();

        let stale: Vec<_> = files.iter().zip(&slots).filter(|(_, slot)| slot.get().is_none()).collect();
        let paths: Vec<&RelPath> = stale.iter().map(|(file, _)| &file.path).collect();
        let inheritance = self.inheritance(paths.iter().copied());
        // Global environments are left out, because the collection's revision does not cover them.
        let variables = self.scopes(Choice::Every, Choice::None)?.variables;
        self.parse_each(&paths, |index, parsed| {
            let ((file, slot), Ok(parsed)) = (stale[index], parsed) else { return };
            let usage = variables.in_force(&inheritance.chain(&file.path, parsed.model())).usage();
            let digest = Arc::new(Digest::new(parsed.model(), usage));
            slot.get_or_init(|| IndexedRequest {
                file: Arc::clone(file),
                revision: Revision::of(parsed.text()),
                digest,
            });
        });

        let requests: Vec<IndexedRequest> = slots.into_iter().filter_map(OnceLock::into_inner).collect();
        let is_exact = requests.len() == files.len()
            && requests.iter().all(|request| Some(request.revision) == request.file.revision);
        Ok(RequestIndex {
            revision: is_exact.then_some(snapshot.revision),
            shared_revision,
            bytes: requests.iter().map(|request| size_of::<IndexedRequest>() + request.digest.bytes()).sum(),
            requests,
        })
    }
}
