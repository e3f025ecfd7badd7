//! The folders and requests whose own variables win over those of an environment.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Mutex;

use crate::RelPath;
use crate::bruno::model::FileKind;
use crate::bruno::model::view::{EnvironmentView, Item};
use crate::bruno::store::{OwnerKind, Reader};
use crate::sync::{into_inner, lock};
use crate::text::lines::clip;
use crate::text::listing::some_of;

const MOST_WARNINGS: usize = 10;
const NAMED_FILES: usize = 3;

/// A warning for each variable of the environment at `path` that is shadowed somewhere. What cannot
/// be read is passed over, since it is no reason to refuse an environment.
pub(super) fn warnings(reader: &Reader<'_>, path: &RelPath) -> Vec<String> {
    let Ok(Some(environment)) = reader.file(path) else { return Vec::new() };
    let rows = EnvironmentView::new(environment.model()).variables().enabled();
    let values: HashMap<_, _> = rows.map(|row| (row.name(), row.value())).collect();
    if values.is_empty() || reader.collection.kind == OwnerKind::Workspace {
        return Vec::new();
    }
    let Ok(snapshot) = reader.snapshot() else { return Vec::new() };
    let narrower = snapshot.files().filter(|file| matches!(file.kind, FileKind::Folder | FileKind::Request));
    let paths: Vec<&RelPath> = narrower.map(|file| &file.path).collect();
    let shadowed = Mutex::new(BTreeMap::<String, BTreeSet<&RelPath>>::new());
    reader.parse_each(&paths, |index, parsed| {
        let Ok(parsed) = parsed else { return };
        for row in Item::new(parsed.model()).request().variables().enabled() {
            if values.get(row.name()).is_some_and(|value| *value != row.value()) {
                lock(&shadowed).entry(row.name().to_owned()).or_default().insert(paths[index]);
            }
        }
    });
    let warning = |(name, files): (String, BTreeSet<&RelPath>)| {
        format!(
            "The variable {:?} of {} shadows this environment's, whose value is not sent there. Remove or \
             rename one of them.",
            clip(&name, 80),
            some_of(files.into_iter().map(RelPath::to_string), NAMED_FILES)
        )
    };
    into_inner(shadowed).into_iter().take(MOST_WARNINGS).map(warning).collect()
}
