//! What an import or a conversion could not carry over, and how a reply lists that.

use std::collections::HashMap;

use serde::Serialize;

use super::paging::fitting;
use super::reply::{Audience, short};
use crate::bruno::format::fit::Concession;

/// More than other replies about many things take, since a loss that is not listed is a silent one.
const ROOM: usize = 12_000;
const MOST_OTHERS: usize = 5;

/// One thing that is missing or works otherwise. It quotes no value.
#[derive(Clone, Serialize)]
pub(crate) struct Loss {
    /// The request, folder or environment that had it.
    pub(super) item: String,
    pub(super) what: String,
    remedy: String,
    /// How many items have this loss, if several do.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
    /// The first few of them after `item`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    others: Vec<String>,
}

impl Loss {
    pub(super) fn new(item: impl ToString, what: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            item: item.to_string(),
            what: what.into(),
            remedy: remedy.into(),
            count: None,
            others: Vec::new(),
        }
    }

    pub(super) fn of_concession(item: impl ToString, concession: &Concession) -> Self {
        let Concession { field, is_tidied, cause } = concession;
        let is_named = cause.detail("field").is_some_and(|named| *named == field.to_string());
        let subject = if is_named { "it".to_owned() } else { field.to_string() };
        let (change, remedy) = match is_tidied {
            true => ("lost its carriage returns or outer spaces", "If they matter, use a YAML collection."),
            false => ("was left out", "If you need it, give it a form that the file can hold."),
        };
        Self::new(item, format!("{} So {subject} {change}.", cause.message()), remedy)
    }
}

/// The losses for a reply. For a model, equal ones are one. `command` is that of bruno-mcp which lists all.
pub(super) fn listed(
    all: Vec<Loss>,
    audience: Audience,
    command: &str,
    warnings: &mut Vec<String>,
) -> Vec<Loss> {
    // They are cut only now, since a credential that was cut would not have been found in them.
    let all = all.into_iter().map(|loss| Loss { item: short(&loss.item), what: short(&loss.what), ..loss });
    if audience == Audience::Terminal {
        return all.collect();
    }
    let (mut kinds, mut places) = (Vec::<Loss>::new(), HashMap::new());
    for loss in all {
        let place = *places.entry(loss.what.clone()).or_insert(kinds.len());
        let Some(first) = kinds.get_mut(place) else {
            kinds.push(loss);
            continue;
        };
        *first.count.get_or_insert(1) += 1;
        if first.others.len() < MOST_OTHERS {
            first.others.push(loss.item);
        }
    }
    let shown = fitting(ROOM, kinds);
    if shown.len() < places.len() {
        warnings.push(format!(
            "losses has {} of {} kinds. `bruno-mcp {command} --dry-run` lists every loss.",
            shown.len(),
            places.len()
        ));
    }
    shown
}
