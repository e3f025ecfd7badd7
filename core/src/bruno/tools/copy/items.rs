//! Copying requests and folders.

use super::{CopyItem, converted, names_for_copy};
use crate::bruno::model::{FileKind, Format};
use crate::bruno::store::{Collection, Editor, Header, Reader, Subject, names, stem};
use crate::ports::storage::{Fault, Kind};
use crate::text::listing::some_of;
use crate::{Code, Error, RelPath, Result};

/// The subject is the one copy, or else the folder that the last is in. It also returns the files that it made.
pub(super) fn copy(
    input: &CopyItem,
    paths: &[&String],
    from: &Collection,
    editor: &mut Editor<'_>,
) -> Result<(Subject, Vec<RelPath>)> {
    let source = editor.of(from);
    // All is listed before anything is made, so that a folder can be copied into itself.
    let originals: Vec<Original> =
        paths.iter().map(|text| Original::find(&source, text)).collect::<Result<_>>()?;
    let mut copier = Copier { source, editor, files: Vec::new(), bytes: 0 };
    let mut subject = Subject::Folder(RelPath::default());
    for original in &originals {
        let parent = match &input.destination_parent_path {
            Some(text) => copier.editor.ensure_folder(text)?,
            None if from.location == copier.editor.collection.location => {
                original.path.parent().unwrap_or_default()
            }
            None => RelPath::default(),
        };
        let copy = copier.place(original, &parent, input.name.as_deref())?;
        subject = match (originals.len(), original.is_folder) {
            (1, true) => Subject::Folder(copy),
            (1, false) => Subject::File(copy),
            _ => Subject::Folder(parent),
        };
    }
    Ok((subject, copier.files))
}

/// A request, or a folder with its contents.
struct Original {
    path: RelPath,
    is_folder: bool,
    /// The folders and files below a folder, each folder before its contents.
    contents: Vec<(RelPath, Kind)>,
    /// Links, credentials, and what Bruno does not look at. At another path it might.
    left_out: Vec<String>,
}

impl Original {
    fn find(source: &Reader<'_>, text: &str) -> Result<Self> {
        let (path, is_folder) = source.request_or_folder(text)?;
        if is_folder && path.is_root() {
            let hint = "Give its folders and requests as relativePaths, or one of them as relativePath.";
            return Err(Error::invalid("The path is that of the collection itself.", hint));
        }
        let mut original = Self { path, is_folder, contents: Vec::new(), left_out: Vec::new() };
        if is_folder {
            original.list_contents(source)?;
        }
        Ok(original)
    }

    fn list_contents(&mut self, source: &Reader<'_>) -> Result<()> {
        let (mut pending, limit) = (vec![RelPath::default()], source.store.settings().snapshot_file_limit);
        let ignored = source.ignored();
        while let Some(folder) = pending.pop() {
            for (name, kind) in source.list(&self.path.join(&folder))?.iter() {
                let below = folder.join(name);
                let at = source.collection.at(self.path.join(&below));
                match kind {
                    _ if ignored.contains(&self.path.join(&below)) => {
                        self.left_out.push(self.path.join(&below).to_string())
                    }
                    Kind::Folder if !names::is_never_entered(name) && source.store.detect(&at)?.is_none() => {
                        pending.push(below.clone());
                        self.contents.push((below, *kind));
                    }
                    Kind::File if !names::is_dotenv(name) => self.contents.push((below, *kind)),
                    _ => self.left_out.push(self.path.join(&below).to_string()),
                }
            }
            if self.contents.len() as u64 > limit.most {
                return Err(Fault::TooLarge { limit }.at(&source.collection.at(&self.path)).into());
            }
        }
        Ok(())
    }
}

struct Copier<'e, 'a> {
    source: Reader<'a>,
    editor: &'e mut Editor<'a>,
    files: Vec<RelPath>,
    bytes: u64,
}

impl Copier<'_, '_> {
    /// Puts a copy last in `parent`, and returns its path.
    fn place(&mut self, original: &Original, parent: &RelPath, name: Option<&str>) -> Result<RelPath> {
        let (to, name) = self.name(original, parent, name)?;
        self.editor.claim(&to, None)?;
        let seq = self.editor.next_seq(parent)?;
        if original.is_folder {
            self.editor.create_folder(&to)?;
            for (below, kind) in &original.contents {
                match kind {
                    Kind::Folder => self.editor.create_folder(&to.join(below))?,
                    _ => self.file(&original.path.join(below), &to.join(below))?,
                }
            }
        } else {
            self.file(&original.path, &to)?;
        }
        match Header::open(self.editor, &to, original.is_folder) {
            Ok(header) => header.set(self.editor, name.as_deref(), Some(seq))?,
            Err(error) if error.code() == Code::ParseError => self.editor.warnings.push(format!(
                "{to} has the display name and seq of its original, because that file cannot be read."
            )),
            Err(error) => return Err(error),
        }
        if !original.left_out.is_empty() {
            let paths = some_of(original.left_out.iter().cloned(), 5);
            self.editor.warnings.push(format!(
                "Links, .env files, ignored paths, other collections and tools' folders are not copied: {paths}."
            ));
        }
        Ok(to)
    }

    /// The copy's path, and its display name unless it keeps that of the original.
    fn name(
        &self,
        original: &Original,
        parent: &RelPath,
        given: Option<&str>,
    ) -> Result<(RelPath, Option<String>)> {
        let format = self.editor.collection.format;
        let path_for = |name: &str| match original.is_folder {
            true => names::folder_path(parent, name),
            false => names::request_path(parent, name, format),
        };
        if let Some(name) = given {
            return Ok((path_for(name)?, Some(name.to_owned())));
        }
        let taken = self.editor.list(parent)?;
        let is_free = |path: &RelPath| names::refuse_clash(path, taken.keys(), None).is_ok();
        let file_name = if original.is_folder { original.path.name() } else { stem(&original.path) };
        if let Some(path) = path_for(file_name).ok().filter(is_free) {
            return Ok((path, None));
        }
        let header = Header::open(&self.source, &original.path, original.is_folder).ok();
        let own = header.and_then(|header| header.name()).unwrap_or_else(|| file_name.to_owned());
        // A long name is cut to fit a file's, and then no number makes it differ.
        for name in names_for_copy(&own).skip(1).take(taken.len() + 1) {
            let path = path_for(&name)?;
            if is_free(&path) {
                return Ok((path, Some(name)));
            }
        }
        Err(Error::new(
            Code::AlreadyExists,
            format!("No name is free for a copy of {}.", original.path),
            "Give name.",
        ))
    }

    /// Copies one file, with the destination's extension if it is converted.
    fn file(&mut self, from: &RelPath, to: &RelPath) -> Result<()> {
        let (bytes, limit) =
            (self.source.read_existing(from)?, self.source.store.settings().snapshot_byte_limit);
        self.bytes += bytes.len() as u64;
        if self.bytes > limit.most {
            return Err(Error::from(Fault::TooLarge { limit }.at(&self.source.collection.at(from)))
                .within("The copy"));
        }
        let (own, format): (&Collection, Format) = (&self.source.collection, self.editor.collection.format);
        let document = if own.format != format && own.kind_of(from).is_some() {
            match self.source.parse(from, &bytes) {
                Err(_) if own.is_foreign(from, &bytes) => None,
                parsed => Some(parsed?),
            }
        } else {
            None
        };
        let (to, bytes) = match document {
            Some(document) => {
                let name = match document.kind() {
                    FileKind::Folder => format.folder_file().to_owned(),
                    _ => format!("{}.{}", stem(to), format.extension()),
                };
                let folder = to.parent().unwrap_or_default();
                let copy = converted(self.editor, from, &document, folder.name())?;
                (folder.join(name), copy.text().into())
            }
            None if own.kind_of(from).is_none()
                && self.editor.collection.kind_of(to).is_some()
                && !self.editor.collection.is_foreign(to, &bytes) =>
            {
                self.editor
                    .warnings
                    .push(format!("{from} is not copied: Bruno skips it here, and would use it there."));
                return Ok(());
            }
            None => (to.clone(), bytes.to_vec()),
        };
        if self.editor.kind(&to)?.is_some() {
            let message = format!("The copy of {from} would be {to}, as would that of another file.");
            return Err(Error::new(Code::AlreadyExists, message, "Rename or remove one of the two first."));
        }
        self.editor.put_copy(&to, bytes, &self.source.collection.at(from))?;
        self.files.push(to);
        Ok(())
    }
}
