//! The names in a folder, for those who need no more of a listing than that.

use std::cell::RefCell;

use crate::ports::storage::{Fault, Limit, Storage, StorageError, Visit};
use crate::{Location, RelPath};

/// What `parse` makes of the names in `folder`, in no fixed order. A missing folder has none.
pub(crate) fn parse_names<T>(
    storage: &dyn Storage,
    folder: &Location,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Vec<T>, StorageError> {
    let found = RefCell::new(Vec::new());
    // Nothing is listed, since that would look up each file.
    let note = |path: &RelPath, _| {
        found.borrow_mut().extend(parse(path.name()));
        Visit::Skip
    };
    match storage.scan(folder, Limit::NONE, &note) {
        Err(error) if !matches!(error.fault, Fault::NotFound | Fault::NotAFolder) => Err(error),
        _ => Ok(found.into_inner()),
    }
}
