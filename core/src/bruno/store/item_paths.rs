//! From a path that a caller gave to the request or folder that it names.

use super::{ENVIRONMENTS, Node, Reader, format_of, names, stem};
use crate::ports::storage::Kind;
use crate::text::lines::clip;
use crate::write::Bytes;
use crate::{Code, Error, RelPath, Result, nearest};

impl Reader<'_> {
    /// The path and bytes of the existing request that a caller named, with or without its extension.
    pub(crate) fn request(&self, text: &str) -> Result<(RelPath, Bytes)> {
        let path = self.item_path(text)?;
        if format_of(path.name()).is_none() && !path.is_root() {
            let whole = format!("{path}.{}", self.collection.format.extension());
            if self.kind(&RelPath::default().join(&whole))? == Some(Kind::File) {
                return self.request(&whole);
            }
        }
        match self.kind(&path)? {
            None if format_of(path.name()).is_none() => return Err(self.not_found(&path, false)),
            Some(Kind::Folder) if format_of(path.name()).is_none() => {
                return Err(Error::invalid(
                    format!("{path} is a folder, not a request."),
                    "Give a request's relativePath, or use the tool for folders. run_collection takes folders in \
                     relativePaths.",
                ));
            }
            _ => {}
        }
        self.collection.request_path(path.as_str())?;
        match self.read(&path)? {
            Some(bytes) => Ok((path, bytes)),
            None => Err(self.not_found(&path, false)),
        }
    }

    /// The path of the folder or else the request that a caller named, and whether it is a folder.
    pub(crate) fn request_or_folder(&self, text: &str) -> Result<(RelPath, bool)> {
        let path = self.item_path(text)?;
        if self.kind(&path)? == Some(Kind::Folder) {
            return Ok((path, true));
        }
        Ok((self.request(text)?.0, false))
    }

    /// The path of the existing folder that a caller named. `.` is the root.
    pub(crate) fn folder(&self, text: &str) -> Result<RelPath> {
        let path = self.item_path(text)?;
        match self.kind(&path)? {
            Some(Kind::Folder) => Ok(path),
            Some(_) => Err(Error::invalid(
                format!("{path} is a file, not a folder."),
                "Give a folder's relativePath, or use the tool for requests.",
            )),
            None => Err(self.not_found(&path, true)),
        }
    }

    /// The same for a tool that does not work on the root, which `collection_tool` is for.
    pub(crate) fn inner_folder(&self, text: &str, collection_tool: &str) -> Result<RelPath> {
        match self.folder(text)? {
            path if path.is_root() => Err(Error::invalid(
                "The path is that of the collection itself.",
                format!("Give a folder's relativePath, or use {collection_tool}."),
            )),
            path => Ok(path),
        }
    }

    /// For what is about to get another parent. From there a link may lead to another file, or to none.
    pub(crate) fn refuse_link(&self, path: &RelPath) -> Result<()> {
        let names = self.list(&path.parent().unwrap_or_default())?;
        if names.get(path.name()) != Some(&Kind::Link) {
            return Ok(());
        }
        Err(Error::invalid(
            format!("{path} is a link, which could lead elsewhere from another folder."),
            "Move what it leads to, or ask the user to make the link anew.",
        ))
    }

    /// A caller's path, unless it is reserved. A name that only resembles a reserved one, such as
    /// `Collection.bru`, is never given to a new item, but one that is on the disk can be used.
    pub(crate) fn item_path(&self, text: &str) -> Result<RelPath> {
        let path = self.collection.folder_path(text)?;
        if let Err(error) = names::refuse_reserved_path(&path) {
            let mut folder = self.collection.location.clone();
            for part in path.parts() {
                if !self.transaction.list(&folder).is_ok_and(|names| names.contains_key(part)) {
                    return Err(error);
                }
                folder = folder.join(part);
            }
        }
        let path = self.as_on_disk(&path)?;
        self.refuse_inner_environments(&path)?;
        self.refuse_link_to_reserved(&path).map(|()| path)
    }

    /// `path` as the disk spells it. Where a filesystem ignores case or Unicode normalization, a file answers
    /// to other names too, but replies, listings and the rest of a plan must agree on one.
    fn as_on_disk(&self, path: &RelPath) -> Result<RelPath> {
        let mut spelled = RelPath::default();
        for part in path.parts() {
            let mut name = part.to_owned();
            if self.may_be_alias(&spelled, part) {
                let names = self.list(&spelled)?;
                if !names.contains_key(part) {
                    let wanted = names::fold(part);
                    let listed = names.keys().find(|name| names::fold(name) == wanted);
                    name =
                        listed.ok_or_else(|| self.not_found(path, format_of(path.name()).is_none()))?.clone();
                }
            }
            spelled = spelled.join(name);
        }
        Ok(spelled)
    }

    /// Whether `name` is there, and may be another name's alias. It saves the listing where case counts.
    fn may_be_alias(&self, folder: &RelPath, name: &str) -> bool {
        let is_there = |name: &str| matches!(self.kind(&folder.join(name)), Ok(Some(_)));
        let upper = name.to_ascii_uppercase();
        let in_other_case = if upper == name { name.to_ascii_lowercase() } else { upper };
        (!name.is_ascii() || is_there(&in_other_case)) && is_there(name)
    }

    /// The environments of a collection that lies in this one would pass for requests.
    fn refuse_inner_environments(&self, path: &RelPath) -> Result<()> {
        let folders = std::iter::successors(Some(path.clone()), RelPath::parent);
        for owner in folders.filter(|it| it.name() == ENVIRONMENTS).filter_map(|it| it.parent()) {
            if let Some(inner) = self.store.detect(&self.collection.at(owner))? {
                return Err(Error::new(
                    Code::ReservedName,
                    format!("{path} is among the environments of the collection {}.", inner.location),
                    "Use the tools for environments, with that collection as collectionRoot.",
                ));
            }
        }
        Ok(())
    }

    /// A link must not make an item of what could not be named as one, such as `.env`.
    fn refuse_link_to_reserved(&self, path: &RelPath) -> Result<()> {
        let at = self.collection.at(path);
        let real = self.store.confine(at.absolute())?;
        if real == at {
            return Ok(());
        }
        let target = real.below(&self.collection.location).unwrap_or_else(|| real.path().clone());
        names::refuse_reserved_path(&target).map_err(|error| error.within(format!("{path} is behind a link")))
    }

    /// Names the nearest paths, and those of items whose display name was given instead.
    fn not_found(&self, path: &RelPath, is_folder: bool) -> Error {
        let snapshot = self.snapshot().ok();
        let items = snapshot.iter().flat_map(|snapshot| &snapshot.items);
        let items: Vec<_> = items.filter(|item| matches!(item, Node::Folder(_)) == is_folder).collect();
        let wanted = names::fold(if format_of(path.name()).is_some() { stem(path) } else { path.name() });
        let is_called_so = |item: &Node| {
            let shown = item.file().and_then(|file| file.summary.as_ref().ok());
            names::fold(stem(item.path())) == wanted
                || shown.is_some_and(|shown| names::fold(&shown.name) == wanted)
        };
        let mut near: Vec<_> =
            items.iter().filter(|item| is_called_so(item)).take(3).map(|item| item.path().as_str()).collect();
        if near.is_empty() {
            near = nearest(path.as_str(), items.iter().map(|item| item.path().as_str()), 3);
        }
        let hint = match near.as_slice() {
            [] => "Call list_items to see what there is.".to_owned(),
            near => format!("Did you mean \"{}\"? list_items shows all paths.", near.join("\" or \"")),
        };
        let noun = if is_folder { "folder" } else { "request" };
        let message =
            format!("There is no {noun} {} in {}.", clip(path.as_str(), 500), self.collection.location);
        Error::new(Code::NotFound, message, hint)
    }
}
