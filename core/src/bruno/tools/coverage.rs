//! `get_coverage`: which operations have a request, which of those a check, and which a run reached.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Mutex;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::paging::{Page, Paging, fitting};
use super::reply::{counted_warnings, short};
use super::run::{Answered, Runner};
use crate::bruno::analysis::contract::links::Listed;
use crate::bruno::analysis::contract::matcher::{Number, Role};
use crate::bruno::analysis::scripts::has_checks;
use crate::bruno::model::view::Item;
use crate::bruno::store::{Contracts, Reader, Store};
use crate::openapi::{Api, Operation};
use crate::revision::Revision;
use crate::sync::lock;
use crate::text::listing::some_of;
use crate::{Error, RelPath, Result};

/// The bytes of `byTag` in a reply without a `limit`.
const ROOM_FOR_TAGS: usize = 1_200;

/// What the operations without a tag are counted under.
const UNTAGGED: &str = "(none)";

/// The input of `get_coverage`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetCoverage {
    collection_root: String,
    /// Default: the last
    spec_path: Option<String>,
    /// Adds what it exercised
    run_id: Option<String>,
    /// One imported folder
    #[serde(default)]
    parent_path: String,
    tag: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CoverageReply {
    counts: Counts,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    by_tag: BTreeMap<String, Counts>,
    #[serde(flatten)]
    page: Page<Gap>,
    warnings: Vec<String>,
}

/// Of operations or, without a description, of requests.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Counts {
    #[serde(skip_serializing_if = "Option::is_none")]
    operations: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    requests: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    with_request: Option<usize>,
    with_checks: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    without_checks: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exercised: Option<usize>,
}

/// An operation or a request, with the first thing that it lacks.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Gap {
    lacks: Lack,
    #[serde(skip_serializing_if = "Option::is_none")]
    operation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relative_path: Option<RelPath>,
}

/// In the order in which a reply lists them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Lack {
    Request,
    Operation,
    Check,
    Run,
}

/// What the collection and the run have for one operation, or for one request by itself.
#[derive(Clone, Copy, Default)]
struct State<'a> {
    /// One with checks, if there is any.
    request: Option<&'a RelPath>,
    has_checks: bool,
    /// `None` without a run.
    is_exercised: Option<bool>,
}

#[derive(Default)]
struct Coverage {
    counts: Counts,
    by_tag: BTreeMap<String, Counts>,
    gaps: Vec<Gap>,
    warnings: Vec<String>,
}

/// What both ways of counting start from.
struct Facts<'a> {
    requests: Vec<Listed<'a>>,
    with_checks: HashSet<&'a RelPath>,
    answered: Option<Vec<Answered>>,
    folder: RelPath,
    tag: Option<&'a str>,
}

pub(crate) fn get(store: &Store, runner: &Runner, input: GetCoverage) -> Result<CoverageReply> {
    let Coverage { counts, mut by_tag, gaps, mut warnings } = measure(store, runner, &input)?;
    let asked = json!([input.collection_root, input.spec_path, input.run_id, input.parent_path, input.tag]);
    let page = input.paging.brief(Revision::of(json!(gaps).to_string()), &asked.to_string(), &gaps)?;
    let room = if input.paging.has_limit() { 10 * ROOM_FOR_TAGS } else { ROOM_FOR_TAGS };
    let (shown, all) = (fitting(room, by_tag.iter()).len(), by_tag.len());
    by_tag = by_tag.into_iter().take(shown).collect();
    if !input.paging.is_first_page() {
        by_tag.clear();
    } else if shown < all {
        warnings
            .insert(0, format!("byTag has {shown} of {all} tags. A limit gives more, and tag gives one."));
    }
    Ok(CoverageReply { counts, by_tag, page, warnings: counted_warnings(&warnings) })
}

/// The same for a person at a terminal, who gets every item.
pub(crate) fn get_in_full(store: &Store, runner: &Runner, input: GetCoverage) -> Result<CoverageReply> {
    let Coverage { counts, by_tag, gaps, warnings } = measure(store, runner, &input)?;
    Ok(CoverageReply { counts, by_tag, page: Page::whole(gaps), warnings })
}

fn measure(store: &Store, runner: &Runner, input: &GetCoverage) -> Result<Coverage> {
    let reader = store.reader(&store.collection(&input.collection_root)?);
    let folder = reader.folder(&input.parent_path)?;
    let answered = input.run_id.as_ref().map(|id| runner.answered(id, &reader.collection)).transpose()?;
    let contracts = reader.contracts(input.spec_path.as_deref(), &folder)?;
    let mut coverage = Coverage::default();
    coverage.warnings.extend(contracts.snapshot.warning());
    let requests = contracts.snapshot.listed();
    let with_checks = with_checks(&reader, &requests, &mut coverage.warnings);
    let facts = Facts { requests, with_checks, answered, folder, tag: input.tag.as_deref() };
    if contracts.chosen.is_empty() {
        coverage.count_requests(&facts);
    } else {
        coverage.count_operations(&facts, &contracts)?;
    }
    coverage.gaps.sort_by_key(|gap| gap.lacks);
    Ok(coverage)
}

fn with_checks<'a>(
    reader: &Reader<'_>,
    requests: &[Listed<'a>],
    warnings: &mut Vec<String>,
) -> HashSet<&'a RelPath> {
    let paths: Vec<&RelPath> = requests.iter().map(|request| request.path).collect();
    let found = Mutex::new(vec![None; paths.len()]);
    reader.parse_each(&paths, |index, parsed| {
        let state = parsed.ok().map(|parsed| has_checks(Item::new(parsed.model())));
        lock(&found)[index] = state;
    });
    let found = lock(&found);
    let where_it_is = |wanted: Option<bool>| {
        paths.iter().zip(found.iter()).filter(move |(_, state)| **state == wanted).map(|(path, _)| *path)
    };
    let unreadable: Vec<String> = where_it_is(None).map(RelPath::to_string).collect();
    if !unreadable.is_empty() {
        let some = some_of(unreadable.into_iter(), 3);
        warnings.push(format!("{some} cannot be read, and so has no checks. check_collection says why."));
    }
    where_it_is(Some(true)).collect()
}

impl Coverage {
    fn count_requests(&mut self, facts: &Facts<'_>) {
        let answered: Option<HashSet<&str>> =
            facts.answered.as_ref().map(|all| all.iter().map(|it| it.path.as_str()).collect());
        let none = Counts { requests: Some(0), without_checks: Some(0), ..Counts::none(facts) };
        self.counts = none;
        for request in facts.requests.iter().filter(|request| request.path.below(&facts.folder).is_some()) {
            let state = State {
                request: Some(request.path),
                has_checks: facts.with_checks.contains(request.path),
                is_exercised: answered.as_ref().map(|all| all.contains(request.path.as_str())),
            };
            let tags: Vec<&str> = request.tags.iter().map(String::as_str).collect();
            self.add(facts, None, &tags, state, none);
        }
        self.warnings
            .push("No description is known, so this counts requests. specPath names one.".to_owned());
    }

    fn count_operations(&mut self, facts: &Facts<'_>, contracts: &Contracts) -> Result<()> {
        let apis = contracts.apis()?;
        let matcher = contracts.matcher(&apis);
        self.warnings.extend(apis.iter().flat_map(Api::problems));
        let mut states: HashMap<Number, State<'_>> = HashMap::new();
        for request in &facts.requests {
            match matcher.role(request.path.as_str()) {
                Role::Operation(number) => {
                    let state = states.entry(number).or_default();
                    let has_checks = facts.with_checks.contains(request.path);
                    if state.request.is_none() || (has_checks && !state.has_checks) {
                        (state.request, state.has_checks) = (Some(request.path), has_checks);
                    }
                }
                Role::Unmatched if facts.tag.is_none() && request.path.below(&facts.folder).is_some() => {
                    let relative_path = Some(request.path.clone());
                    self.gaps.push(Gap { lacks: Lack::Operation, operation: None, relative_path });
                }
                _ => {}
            }
        }
        let answered = facts.answered.iter().flatten();
        let exercised: HashSet<Number> =
            answered.filter_map(|it| matcher.receiver(&it.path, &it.method, &it.url)).collect();

        let none = Counts { operations: Some(0), with_request: Some(0), ..Counts::none(facts) };
        self.counts = none;
        for (number, (api, contract)) in apis.iter().zip(&contracts.chosen).enumerate() {
            let is_imported = |operation: &Operation<'_>| {
                contract.imports.iter().any(|index| contracts.lock.imports[*index].takes(operation))
            };
            let mut left_out = 0;
            for (index, operation) in api.operations.iter().enumerate() {
                if facts.tag.is_none() && !is_imported(operation) {
                    left_out += 1;
                    continue;
                }
                let mut state = states.get(&(number, index)).copied().unwrap_or_default();
                state.is_exercised = facts.answered.as_ref().map(|_| exercised.contains(&(number, index)));
                self.add(facts, Some(short(&operation.label())), &operation.tags, state, none);
            }
            if left_out > 0 {
                self.warnings
                    .push(format!("Operations outside the imported tags are not counted: {left_out}."));
            }
        }
        for (label, requests) in &matcher.unread {
            let checked = requests.iter().find(|request| facts.with_checks.contains(request.path));
            let (request, has_checks) = (checked.or(requests.first()).map(|it| it.path), checked.is_some());
            self.add(facts, Some(short(label)), &[], State { request, has_checks, is_exercised: None }, none);
        }
        let mut imports = contracts.chosen.iter().flat_map(|contract| &contract.imports);
        if !imports.any(|index| contracts.lock.imports[*index].folder.below(&facts.folder).is_some()) {
            self.warnings.push(format!("{} is no imported folder, so every operation counts.", facts.folder));
        }
        match facts.tag {
            Some(tag) if self.by_tag.is_empty() => Err(unknown_tag(tag, &apis)),
            _ => Ok(()),
        }
    }

    fn add(
        &mut self,
        facts: &Facts<'_>,
        operation: Option<String>,
        tags: &[&str],
        state: State<'_>,
        none: Counts,
    ) {
        let mut tags = if tags.is_empty() { vec![UNTAGGED] } else { tags.to_vec() };
        tags.sort_unstable();
        tags.dedup();
        tags.retain(|tag| facts.tag.is_none_or(|wanted| wanted == *tag));
        if tags.is_empty() {
            return;
        }
        self.counts.add(state);
        for tag in tags {
            self.by_tag.entry(short(tag)).or_insert(none).add(state);
        }
        let lacks = match state {
            State { request: None, .. } => Lack::Request,
            State { has_checks: false, .. } => Lack::Check,
            State { is_exercised: Some(false), .. } => Lack::Run,
            _ => return,
        };
        self.gaps.push(Gap { lacks, operation, relative_path: state.request.cloned() });
    }
}

impl Counts {
    fn none(facts: &Facts<'_>) -> Self {
        Self { exercised: facts.answered.as_ref().map(|_| 0), ..Self::default() }
    }

    /// Adds to the members that this kind of count has.
    fn add(&mut self, state: State<'_>) {
        self.with_checks += usize::from(state.has_checks);
        for (count, applies) in [
            (&mut self.operations, true),
            (&mut self.requests, true),
            (&mut self.with_request, state.request.is_some()),
            (&mut self.without_checks, !state.has_checks),
            (&mut self.exercised, state.is_exercised == Some(true)),
        ] {
            *count = count.map(|count| count + usize::from(applies));
        }
    }
}

fn unknown_tag(tag: &str, apis: &[Api<'_>]) -> Error {
    let operations = apis.iter().flat_map(|api| &api.operations);
    let known: BTreeSet<&str> = operations.flat_map(|it| it.tags.iter().copied()).collect();
    Error::invalid(
        format!("No operation has the tag {:?}.", short(tag)),
        format!("Leave it out, or give one of these: {}.", some_of(known.into_iter().map(short), 50)),
    )
}
