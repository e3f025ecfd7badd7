//! What keeps a collection from being converted. All of it is named at once.

use crate::bruno::model::Format;
use crate::bruno::store::{Collection, ENVIRONMENTS, Editor, Snapshot, names};
use crate::bruno::tools::losses::Loss;
use crate::bruno::tools::reply::short;
use crate::ports::storage::Kind;
use crate::{Code, Error, RelPath, Result};

const MOST_NAMED: usize = 10;

#[derive(Default)]
pub(super) struct Obstacles(Vec<(RelPath, Code, String)>);

impl Obstacles {
    pub(super) fn add(&mut self, path: &RelPath, code: Code, reason: impl Into<String>) {
        self.0.push((path.clone(), code, reason.into()));
    }

    /// The value of an outcome for the file at `path`, unless it is an obstacle.
    pub(super) fn note<T>(&mut self, path: &RelPath, outcome: Result<T>) -> Option<T> {
        outcome.inspect_err(|error| self.add(path, error.code(), error.message())).ok()
    }

    /// Notes the obstacles among the files and folders that are not converted, and returns the JavaScript files.
    pub(super) fn check_other_files(
        &mut self,
        editor: &mut Editor<'_>,
        snapshot: &Snapshot,
        to: &Collection,
        losses: &mut Vec<Loss>,
    ) -> Result<Vec<RelPath>> {
        let (root, ignored, mut modules) = (RelPath::default(), editor.ignored(), Vec::new());
        if let Some(warning) = snapshot.warning() {
            self.add(&root, Code::Refused, warning);
        }
        if editor.store.workspaces().iter().any(|workspace| workspace.as_collection().location == to.location)
        {
            self.add(&root, Code::Refused, "it is a workspace too, whose environments have to be YAML.");
        }
        let mut pending = vec![root];
        while let Some(folder) = pending.pop() {
            let listing = self.note(&folder, editor.list(&folder)).unwrap_or_default();
            for (name, kind) in listing.iter().filter(|(name, _)| !names::is_never_entered(name)) {
                let path = folder.join(name);
                let is_converted = snapshot.file(&path).is_some() || path.as_str() == ENVIRONMENTS;
                match kind {
                    _ if ignored.contains(&path) => losses.push(Loss::new(
                        &path,
                        "It is on the collection's ignore list, so it is not converted.",
                        "If it holds requests that you need, take it off that list first.",
                    )),
                    Kind::Link if is_converted => {
                        self.add(
                            &path,
                            Code::Refused,
                            "it is a link, and others may need what it leads to as it is.",
                        );
                    }
                    Kind::Folder => pending.push(path),
                    _ if !folder.is_root() && Format::of_marker(name).is_some() => {
                        self.add(
                            &folder,
                            Code::Refused,
                            "it is another collection. Move it out, or ignore it.",
                        );
                    }
                    Kind::File if names::is_code(name) => modules.push(path),
                    _ if to.kind_of(&path).is_some() => self.check_stray_file(editor, to, &path),
                    _ => {}
                }
            }
        }
        Ok(modules)
    }

    /// Bruno skips a file of the other format only until the conversion.
    fn check_stray_file(&mut self, editor: &mut Editor<'_>, to: &Collection, path: &RelPath) {
        if editor.read(path).is_ok_and(|bytes| to.is_foreign(path, &bytes.unwrap_or_default())) {
            editor
                .warnings
                .push(format!("Bruno will try to read {path} as a request, unless it is ignored."));
        } else {
            self.add(path, Code::MixedFormat, "Bruno skips it now, and would use it afterwards.");
        }
    }

    pub(super) fn refuse(self, format: Format) -> Result<()> {
        let Some((_, code, _)) = self.0.first() else { return Ok(()) };
        let named = || self.0.iter().take(MOST_NAMED);
        let mut reasons: Vec<String> =
            named().map(|(path, _, reason)| format!("{path}: {}", short(reason))).collect();
        if self.0.len() > MOST_NAMED {
            reasons.push(format!("There are {} more.", self.0.len() - MOST_NAMED));
        }
        let message =
            format!("The collection cannot be converted to .{}. {}", format.extension(), reasons.join(" "));
        let error = Error::new(
            *code,
            message,
            "Nothing was changed. Mend, rename or remove what is named, and try again.",
        );
        Err(error.with("files", Vec::from_iter(named().map(|(path, ..)| path.to_string()))))
    }
}
