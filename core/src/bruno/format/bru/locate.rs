//! From a place in the model to a place in the file.

use std::collections::HashMap;

use super::blocks::{Grammar, Role, RowKind};
use super::tree::Block;
use super::{read, rows};

/// Finds many members of one parsed file.
pub(super) struct Locator<'a> {
    grammar: Grammar,
    blocks: &'a [Block<'a>],
    /// The block that holds a request's URL.
    target: &'static str,
    /// The offset of each row, for the tables that were asked about.
    tables: HashMap<String, Vec<usize>>,
}

impl<'a> Locator<'a> {
    pub(super) fn new(grammar: Grammar, blocks: &'a [Block<'a>]) -> Self {
        let target = read::stream_of(read::summary(blocks).item_type).unwrap_or("http");
        Self { grammar, blocks, target, tables: HashMap::new() }
    }

    /// The offset of the member at a JSON `pointer`, or of the nearest one around it.
    pub(super) fn offset(&mut self, pointer: &str) -> Option<usize> {
        let path = self.path_in_file(pointer);
        let mut path = path.as_str();
        while !path.is_empty() {
            if let Some(offset) = self.find(path) {
                return Some(offset);
            }
            path = path.rsplit_once('/')?.0;
        }
        None
    }

    /// Respells a pointer into the model in terms of the paths of blocks.
    fn path_in_file(&self, pointer: &str) -> String {
        let Self { grammar, blocks, target, .. } = *self;
        let path = pointer.strip_prefix("/request").unwrap_or(pointer);
        if grammar != Grammar::Request {
            return path.to_owned();
        }
        let is_missing = |part: &str| !blocks.iter().any(|block| block.spec.path.starts_with(part));
        match path.split('/').nth(1).unwrap_or_default() {
            "name" | "type" | "seq" | "tags" => format!("/meta{path}"),
            "" | "url" | "method" | "methodType" | "protoPath" => format!("/{target}{path}"),
            part @ ("auth" | "body") if path.get(5..) == Some("/mode") || is_missing(&format!("/{part}")) => {
                format!("/{target}/{part}")
            }
            "headers" if target == "grpc" => path.replacen("headers", "metadata", 1),
            _ => path.to_owned(),
        }
    }

    fn find(&mut self, path: &str) -> Option<usize> {
        let Self { grammar, blocks, .. } = *self;
        let (parent, member) = path.rsplit_once('/')?;
        let mut around: Vec<&Block> = blocks.iter().filter(|block| block.spec.path == parent).collect();
        let index = member.parse::<usize>().ok();
        let inside = around.last().copied().and_then(|last| match last.spec.role {
            Role::Rows(kind) => {
                if matches!(kind, RowKind::Extra(_)) {
                    around.sort_by_key(|block| block.spec.rank());
                }
                let pairs = around.iter().flat_map(|block| block.pairs.iter().map(move |pair| (block, pair)));
                let keys = pairs.flat_map(|(block, pair)| {
                    std::iter::repeat_n(pair.key_span.start, rows::read(grammar, block, pair).len())
                });
                self.tables.entry(parent.to_owned()).or_insert_with(|| keys.collect()).get(index?).copied()
            }
            Role::Message | Role::Example => Some(around.get(index?)?.span.start),
            Role::Auth(scheme) => {
                let field = scheme.0.iter().find(|field| field.member == member)?;
                Some(last.first(field.key)?.key_span.start)
            }
            _ => Some(read::effective(blocks, parent, member)?.key_span.start),
        });
        inside.or_else(|| {
            let is_within = |block: &&Block| {
                block
                    .spec
                    .path
                    .strip_prefix(path)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            };
            let text = blocks.iter().rfind(|block| block.spec.role == Role::Text && block.spec.path == path);
            Some(text.or_else(|| blocks.iter().find(is_within))?.span.start)
        })
    }
}
