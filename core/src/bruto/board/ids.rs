//! Short ids: showing them, and finding the note that one stands for.

use std::collections::HashSet;

use super::{Board, Ghost, Note, Zone};
use crate::bruto::words::{flatten, inline, some_of};
use crate::{Code, Error, Result};

/// The length of a short id that nothing else on the board starts with.
const SHORTEST: usize = 6;

/// The search key of every note and ghost, sorted.
pub(super) struct Ids(Vec<(Box<str>, Place)>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Note(usize),
    Ghost { zone: usize, ghost: usize },
}

/// What an id stands for.
#[derive(Clone, Copy)]
pub(in crate::bruto) enum Target<'a> {
    Note(&'a Note),
    Ghost(&'a Zone, &'a Ghost),
}

impl Ids {
    pub(super) fn new(notes: &[Note], visible: &[usize], zones: &[Zone]) -> Self {
        let mut keys: Vec<_> =
            visible.iter().map(|&at| (search_key(&notes[at].id).into(), Place::Note(at))).collect();
        let mut seen = HashSet::new();
        for (zone, Zone { ghosts, .. }) in zones.iter().enumerate() {
            for (ghost, Ghost { id, .. }) in
                ghosts.iter().enumerate().filter(|(_, ghost)| seen.insert(&ghost.id))
            {
                keys.push((search_key(id).into(), Place::Ghost { zone, ghost }));
            }
        }
        keys.sort_unstable();
        Self(keys)
    }

    /// What a caller may mean by `prefix`. An empty one means nothing.
    fn meant_by(&self, prefix: &str) -> &[(Box<str>, Place)] {
        if prefix.is_empty() { &[] } else { self.starting_with(prefix) }
    }

    fn starting_with(&self, prefix: &str) -> &[(Box<str>, Place)] {
        let rest = &self.0[self.0.partition_point(|(key, _)| **key < *prefix)..];
        &rest[..rest.partition_point(|(key, _)| key.starts_with(prefix))]
    }
}

/// An id in the form in which ids are compared: on one line, in lower case, without brackets.
pub(in crate::bruto) fn search_key(id: &str) -> String {
    bare(&flatten(id)).chars().flat_map(char::to_lowercase).collect()
}

fn bare(id: &str) -> &str {
    id.trim().trim_start_matches('[').trim_end_matches(']').trim()
}

impl Board {
    /// The shortest start of `id`, six characters at least, that stands for nothing else here.
    pub(in crate::bruto) fn short_id(&self, id: &str) -> String {
        let id = flatten(id);
        let id = bare(&id);
        let ends: Vec<usize> = id.char_indices().map(|(end, _)| end).skip(SHORTEST).collect();
        let whole = search_key(id);
        let is_unique = |end: &usize| match self.ids.starting_with(&search_key(&id[..*end])) {
            [] => true,
            [(key, _)] => **key == whole,
            _ => false,
        };
        let shortest = ends.get(ends.partition_point(|end| !is_unique(end)));
        id[..shortest.copied().unwrap_or(id.len())].to_owned()
    }

    /// The positions of the notes whose ids start with `reference`.
    pub(in crate::bruto) fn positions_by_id(&self, reference: &str) -> HashSet<usize> {
        let position = |(_, place): &(Box<str>, Place)| match *place {
            Place::Note(position) => Some(position),
            Place::Ghost { .. } => None,
        };
        self.ids.meant_by(&search_key(reference)).iter().filter_map(position).collect()
    }

    /// The note or ghost whose id starts with `reference`, which may be a whole name as results give it.
    pub(in crate::bruto) fn find(&self, reference: &str) -> Result<Target<'_>> {
        let named = reference.trim().strip_prefix('[').and_then(|name| name.split_once("] "));
        let reference = match named {
            Some((id, _title)) if self.ids.starting_with(&search_key(reference)).is_empty() => id,
            _ => reference,
        };
        let prefix = search_key(reference);
        let target = |(_, place): &(Box<str>, Place)| match *place {
            Place::Note(position) => Target::Note(self.note(position)),
            Place::Ghost { zone, ghost } => Target::Ghost(&self.zones[zone], &self.zones[zone].ghosts[ghost]),
        };
        let mut found: Vec<Target<'_>> = self.ids.meant_by(&prefix).iter().map(target).collect();
        // A whole id wins over the longer ones that start with it, and a note over a ghost.
        let preferences: [&dyn Fn(&Target<'_>) -> bool; 3] = [
            &|target| target.id() == bare(reference),
            &|target| search_key(target.id()) == prefix,
            &|target| matches!(target, Target::Note(_)),
        ];
        for preference in preferences {
            if found.iter().any(preference) {
                found.retain(preference);
            }
        }
        let reference = inline(reference);
        match found[..] {
            [only] => Ok(only),
            [] => Err(Error::new(
                Code::NotFound,
                format!("No note's id starts with \"{reference}\"."),
                match self
                    .notes()
                    .find(|note| !prefix.is_empty() && search_key(&note.peek_details().title) == prefix)
                {
                    Some(note) => {
                        format!("That is the title of {}; give the id in brackets.", self.name(note))
                    }
                    None => "Find its id with list_notes or search_notes.".to_owned(),
                },
            )),
            _ => Err(Error::invalid(
                format!(
                    "\"{reference}\" is ambiguous: it starts the ids of {}.",
                    some_of(found.iter().map(|target| self.name_of(target.id(), target.title())), 10)
                ),
                "Give one of these longer ids.",
            )),
        }
    }

    /// The same, where a ghost will not do.
    pub(in crate::bruto) fn find_note(&self, reference: &str) -> Result<&Note> {
        match self.find(reference)? {
            Target::Note(note) => Ok(note),
            Target::Ghost(zone, ghost) => Err(Error::new(
                Code::Refused,
                format!(
                    "{} is a ghost, a read-only copy: it is worked on in the project \"{}\".",
                    self.name_of(&ghost.id, &ghost.title),
                    inline(&zone.project)
                ),
                "Read it with get_note. To change it, pass that project's folder as project.",
            )),
        }
    }

    /// The note with exactly this id.
    pub(in crate::bruto) fn with_id(&self, id: &str) -> Option<&Note> {
        let key = search_key(id);
        let mut equal = self.ids.starting_with(&key).iter().take_while(|(other, _)| **other == key);
        equal.find_map(|(_, place)| match *place {
            Place::Note(position) => Some(self.note(position)).filter(|note| note.id == id),
            Place::Ghost { .. } => None,
        })
    }

    /// How results name a note: `[a1b2c3] Title`.
    pub(in crate::bruto) fn name(&self, note: &Note) -> String {
        self.name_of(&note.id, &note.details().title)
    }

    /// The same for anything that has an id and a title.
    pub(in crate::bruto) fn name_of(&self, id: &str, title: &str) -> String {
        let title = inline(title);
        format!("[{}] {}", self.short_id(id), if title.is_empty() { "Untitled" } else { &title })
    }
}

impl<'a> Target<'a> {
    pub(in crate::bruto) fn id(self) -> &'a str {
        match self {
            Self::Note(note) => &note.id,
            Self::Ghost(_, ghost) => &ghost.id,
        }
    }

    fn title(self) -> &'a str {
        match self {
            Self::Note(note) => &note.details().title,
            Self::Ghost(_, ghost) => &ghost.title,
        }
    }
}
