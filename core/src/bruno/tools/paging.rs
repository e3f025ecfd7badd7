//! Long lists, a page at a time.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::revision::Revision;
use crate::{Code, Error, Result};

const DEFAULT_LIMIT: usize = 50;
const LARGEST_LIMIT: usize = 200;

/// The most bytes of items in a page, without and with a `limit`.
const DEFAULT_BUDGET: usize = 13_000;
const LARGEST_BUDGET: usize = 32_000;

/// The same in a reply about many things, which also has counts, samples and warnings.
const BRIEF_BUDGET: usize = 1_800;

/// The arguments of every paged tool, to be flattened into its input.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub(crate) struct Paging {
    #[schemars(range(min = 1, max = 200))]
    limit: Option<usize>,
    cursor: Option<String>,
}

/// One page of a list.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Page<T> {
    items: Vec<T>,
    total: usize,
    returned: usize,
    truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
}

impl<T> Page<T> {
    /// A whole list.
    pub(crate) fn whole(items: Vec<T>) -> Self {
        Self { total: items.len(), returned: items.len(), items, truncated: false, next_cursor: None }
    }

    /// For a list that cannot be asked for again.
    pub(crate) fn without_cursor(self) -> Self {
        Self { next_cursor: None, ..self }
    }
}

impl Paging {
    /// For a tool that takes a cursor and no limit.
    pub(crate) fn at(cursor: Option<String>) -> Self {
        Self { limit: None, cursor }
    }

    /// A call that makes a change cannot be repeated for its next page.
    pub(crate) fn refuse_unless_preview(&self, dry_run: bool) -> Result<()> {
        if dry_run || self.is_first_page() {
            return Ok(());
        }
        Err(Error::invalid("cursor pages through a preview.", "Leave it out, or add dryRun: true."))
    }

    /// The page that was asked for. `state` stands for the data that was
    /// listed, and `query` for the arguments that chose `all` from it; a cursor works only with
    /// the same two. `show` is called for this page's items alone, and must bound their size.
    pub(crate) fn page<'a, T, Shown: Serialize>(
        &self,
        state: Revision,
        query: &str,
        all: &'a [T],
        show: impl FnMut(&'a T) -> Shown,
    ) -> Result<Page<Shown>> {
        self.page_within(
            if self.has_limit() { LARGEST_BUDGET } else { DEFAULT_BUDGET },
            state,
            query,
            all,
            show,
        )
    }

    /// The same for small items. Unless there is a `limit`, a page has as many as fit.
    pub(crate) fn full_page<'a, T, Shown: Serialize>(
        &self,
        state: Revision,
        query: &str,
        all: &'a [T],
        show: impl FnMut(&'a T) -> Shown,
    ) -> Result<Page<Shown>> {
        match self.limit {
            Some(_) => self.page(state, query, all, show),
            None => self.page_of(usize::MAX, DEFAULT_BUDGET, state, query, all, show),
        }
    }

    /// The same for a reply about many things, which is small unless a `limit` asks for more.
    pub(crate) fn brief<T: Clone + Serialize>(
        &self,
        state: Revision,
        query: &str,
        all: &[T],
    ) -> Result<Page<T>> {
        self.page_within(
            if self.has_limit() { LARGEST_BUDGET } else { BRIEF_BUDGET },
            state,
            query,
            all,
            T::clone,
        )
    }

    pub(crate) fn has_limit(&self) -> bool {
        self.limit.is_some()
    }

    pub(crate) fn is_first_page(&self) -> bool {
        self.cursor.as_deref().is_none_or(str::is_empty)
    }

    fn page_within<'a, T, Shown: Serialize>(
        &self,
        budget: usize,
        state: Revision,
        query: &str,
        all: &'a [T],
        show: impl FnMut(&'a T) -> Shown,
    ) -> Result<Page<Shown>> {
        let limit = self.limit.map_or(DEFAULT_LIMIT, |limit| limit.clamp(1, LARGEST_LIMIT));
        self.page_of(limit, budget, state, query, all, show)
    }

    fn page_of<'a, T, Shown: Serialize>(
        &self,
        limit: usize,
        budget: usize,
        state: Revision,
        query: &str,
        all: &'a [T],
        show: impl FnMut(&'a T) -> Shown,
    ) -> Result<Page<Shown>> {
        let mut cursor = Cursor { state: digest(state), query: digest(Revision::of(query)), offset: 0 };
        if let Some(text) = self.cursor.as_deref().filter(|text| !text.is_empty()) {
            cursor.offset = cursor.resume(text)?;
        }
        let items = fitting(budget, all.iter().skip(cursor.offset as usize).take(limit).map(show));
        let returned = items.len();
        cursor.offset += returned as u32;
        let truncated = (cursor.offset as usize) < all.len();
        let next_cursor = if truncated { Some(cursor.encode()) } else { None };
        Ok(Page { items, total: all.len(), returned, truncated, next_cursor })
    }
}

/// The first values that fit into `room` bytes of JSON, and at least one.
pub(super) fn fitting<T: Serialize>(room: usize, values: impl IntoIterator<Item = T>) -> Vec<T> {
    let (mut kept, mut used) = (Vec::new(), 0);
    for value in values {
        used += serde_json::to_vec(&value).map_or(0, |json| json.len()) + 1;
        if used > room && !kept.is_empty() {
            break;
        }
        kept.push(value);
    }
    kept
}

/// Short, because a model has to copy it.
struct Cursor {
    state: u32,
    query: u32,
    offset: u32,
}

impl Cursor {
    fn encode(&self) -> String {
        BASE64.encode([self.state, self.query, self.offset].map(u32::to_be_bytes).as_flattened())
    }

    /// The offset in `text`, if that continues the same listing as this cursor.
    fn resume(&self, text: &str) -> Result<u32> {
        let bytes = BASE64.decode(text).unwrap_or_default();
        let words = match bytes.as_chunks() {
            (&[state, query, offset], []) => Some([state, query, offset].map(u32::from_be_bytes)),
            _ => None,
        };
        match words.filter(|[_, query, _]| *query == self.query) {
            Some([state, _, offset]) if state == self.state => Ok(offset),
            Some(_) => Err(Error::new(
                Code::RevisionConflict,
                "What is being listed has changed since the previous page.",
                "Start again without a cursor.",
            )),
            None => Err(Error::invalid(
                "The cursor is not from this listing.",
                "Pass nextCursor unchanged and keep the other arguments, or start again without a cursor.",
            )),
        }
    }
}

fn digest(revision: Revision) -> u32 {
    revision.as_ref().first_chunk().copied().map_or(0, u32::from_be_bytes)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn page(limit: Option<usize>, cursor: Option<&Value>, state: &str, query: &str) -> Result<Value> {
        let paging = Paging { limit, cursor: cursor.and_then(Value::as_str).map(str::to_owned) };
        paging.page(Revision::of(state), query, &[1, 2, 3, 4, 5], |n| *n).map(|page| serde_json::json!(page))
    }

    #[test]
    fn pages_follow_each_other() {
        let first = page(Some(3), None, "s", "q").unwrap();
        let last = page(None, first.get("nextCursor"), "s", "q").unwrap();
        assert_eq!(last, serde_json::json!({"items": [4, 5], "total": 5, "returned": 2, "truncated": false}));
    }

    #[test]
    fn a_cursor_works_for_its_own_listing_alone() {
        let first = page(Some(3), None, "s", "q").unwrap();
        let code = |cursor, state, query| page(None, Some(cursor), state, query).unwrap_err().code();
        assert_eq!(code(&first["nextCursor"], "later", "q"), Code::RevisionConflict);
        assert_eq!(code(&first["nextCursor"], "s", "other"), Code::InvalidArgument);
        assert_eq!(code(&"3".into(), "s", "q"), Code::InvalidArgument);
    }

    #[test]
    fn large_items_end_a_page_early() {
        let page = Paging::default().page(Revision::of(""), "", &[(); 9], |()| "x".repeat(5000)).unwrap();
        assert_eq!((page.returned, page.truncated), (2, true));
    }
}
