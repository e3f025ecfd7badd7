//! What the check would say of the files of a run, as far as it bears on what is sent.

use std::collections::{BTreeMap, BTreeSet};

use crate::RelPath;
use crate::bruno::analysis::fidelity::{Difference, Effect};
use crate::bruno::format::{Document, FindingKind};
use crate::bruno::store::Reader;
use crate::bruno::tools::run::job_files::confine;
use crate::text::lines::clip;
use crate::text::listing::some_of;

const NAMED_FILES: usize = 3;
/// Its file depends on the format.
const CONFIG: &str = "The collection's config";

#[derive(Default)]
pub(super) struct Problems {
    /// The files that each message is about, the gravest effect first.
    files_by_message: BTreeMap<(Effect, String), BTreeSet<String>>,
    /// The files whose findings were added.
    read: BTreeSet<RelPath>,
    /// The paths of the client certificates and keys that the requests would present.
    certificates: BTreeSet<String>,
}

impl Problems {
    pub(super) fn add_difference(&mut self, difference: Difference) {
        // The run's own result tells of a skip.
        if difference.effect != Effect::Skipped {
            let source = if difference.pointer.starts_with("/config/") { CONFIG } else { &difference.source };
            self.add(difference.effect, source, difference.message);
        }
    }

    pub(super) fn add_findings(&mut self, path: &RelPath, file: &Document) {
        if self.read.insert(path.clone()) {
            for finding in file.findings().iter().filter(|finding| finding.kind != FindingKind::TooNew) {
                self.add(Effect::Misread, &format!("{path}:{}", finding.line), finding.message.clone());
            }
        }
    }

    pub(super) fn add_certificates(&mut self, paths: Vec<String>) {
        self.certificates.extend(paths);
    }

    /// A file outside the allowed roots is not looked at.
    pub(super) fn add_unreadable_certificates(&mut self, reader: &Reader<'_>) {
        for path in std::mem::take(&mut self.certificates) {
            if confine(reader, &path).is_ok_and(|file| !reader.store.can_read(&file)) {
                let message = format!(
                    "The client certificate's file {:?} cannot be read, so bru connects without it. Correct the path.",
                    clip(&path, 200)
                );
                self.add(Effect::Altered, CONFIG, message);
            }
        }
    }

    /// Those that hold for every version of `bru`.
    pub(super) fn warnings(&self) -> Vec<String> {
        self.worded(|effect| effect != Effect::OldCli)
    }

    pub(super) fn old_cli_warnings(&self) -> Vec<String> {
        self.worded(|effect| effect == Effect::OldCli)
    }

    fn add(&mut self, effect: Effect, file: &str, message: String) {
        self.files_by_message.entry((effect, message)).or_default().insert(file.to_owned());
    }

    fn worded(&self, is_wanted: fn(Effect) -> bool) -> Vec<String> {
        let wanted = self.files_by_message.iter().filter(|((effect, _), _)| is_wanted(*effect));
        wanted
            .map(|((_, message), files)| {
                format!("{}: {message}", some_of(files.iter().cloned(), NAMED_FILES))
            })
            .collect()
    }
}
