//! Which descriptions a call means, and which of the collection's imports go with each.

use std::sync::Arc;

use super::{Reader, Snapshot};
use crate::bruno::analysis::contract::links::{self, Links, Listed};
use crate::bruno::analysis::contract::lock::{Import, LOCK_FILE, Lock};
use crate::bruno::analysis::contract::matcher::Matcher;
use crate::bruno::analysis::contract::print::Hash;
use crate::openapi::{Api, Documents};
use crate::{Code, Error, Location, RelPath, Result};

/// A collection with the descriptions that it follows.
pub(crate) struct Contracts {
    pub(crate) snapshot: Arc<Snapshot>,
    /// With an entry, which has no `base` yet, for a description that was never imported or synced.
    pub(crate) lock: Lock,
    /// Empty if no description was named and the collection knows of none.
    pub(crate) chosen: Vec<Contract>,
}

/// One description.
pub(crate) struct Contract {
    pub(crate) at: Location,
    pub(crate) documents: Documents,
    /// The indexes of its imports in the lock. There is at least one.
    pub(crate) imports: Vec<usize>,
}

impl Contract {
    fn api(&self) -> Result<Api<'_>> {
        Api::read(&self.documents).map_err(|error| error.within(&self.at))
    }
}

impl Contracts {
    /// What each chosen description says. One that has no operation is refused.
    pub(crate) fn apis(&self) -> Result<Vec<Api<'_>>> {
        let mut apis = Vec::new();
        for contract in &self.chosen {
            let api = contract.api()?;
            api.require_operations().map_err(|error| error.within(&contract.at))?;
            apis.push(api);
        }
        Ok(apis)
    }

    /// The requests of the import at `index`, by the operations of `api`.
    pub(crate) fn links(&self, index: usize, api: &Api<'_>) -> Links<'_> {
        Links::new(&self.lock.imports[index], api, &self.requests_of(Some(index)))
    }

    /// The operations of all the requests. `apis` are those of [`Self::apis`].
    pub(crate) fn matcher<'a>(&'a self, apis: &'a [Api<'a>]) -> Matcher<'a> {
        let mut links = Vec::new();
        for (number, (contract, api)) in self.chosen.iter().zip(apis).enumerate() {
            links.extend(contract.imports.iter().map(|index| (number, self.links(*index, api))));
        }
        Matcher::new(apis, links, &self.requests_of(None))
    }

    fn requests_of(&self, import: Option<usize>) -> Vec<Listed<'_>> {
        let all = self.snapshot.listed();
        let owned = links::owners(&self.lock, &all).into_iter().zip(all);
        owned.filter(|(owner, _)| *owner == import).map(|(_, request)| request).collect()
    }

    /// Refuses a call that cannot do without a description.
    pub(crate) fn require_description(self) -> Result<Self> {
        if self.chosen.is_empty() {
            return Err(Error::invalid(
                "This collection has no record of an API description, and no link to a local one.",
                "Give the description's file as specPath, or as --spec on the command line.",
            ));
        }
        Ok(self)
    }
}

impl Reader<'_> {
    /// The description at `spec_path`, or else those that the collection was imported from or synced
    /// with, or else Desktop's. If there are imports in `folder`, only those count.
    pub(crate) fn contracts(&self, spec_path: Option<&str>, folder: &RelPath) -> Result<Contracts> {
        let snapshot = self.snapshot()?;
        let lock = self.lock(&snapshot)?;
        let mut candidates: Vec<usize> = (0..lock.imports.len()).collect();
        let is_inside = |index: &usize| lock.imports[*index].folder.below(folder).is_some();
        if candidates.iter().any(is_inside) {
            candidates.retain(is_inside);
        }
        let mut contracts = Contracts { snapshot, lock, chosen: Vec::new() };
        let spec_path = spec_path.filter(|path| !path.is_empty()).map(str::to_owned);
        if let Some(path) = spec_path.or_else(|| self.desktop_link().filter(|_| candidates.is_empty())) {
            let mut contract = self.contract(&path)?;
            contract.imports = self.imports_of(&contract, &mut contracts.lock, &candidates, folder)?;
            contracts.chosen.push(contract);
            return Ok(contracts);
        }
        while let Some(spec) = candidates.first().map(|index| &contracts.lock.imports[*index].spec) {
            let mut contract = self.contract(spec).map_err(|error| match error.code() {
                Code::NotFound | Code::PathNotAllowed => error
                    .within(format!("The description that {LOCK_FILE} names"))
                    .with_hint("Give its path as specPath, or as --spec on the command line."),
                _ => error,
            })?;
            contract.imports =
                candidates.extract_if(.., |index| contracts.lock.imports[*index].spec == *spec).collect();
            contracts.chosen.push(contract);
        }
        Ok(contracts)
    }

    fn contract(&self, path: &str) -> Result<Contract> {
        let at = self.store.source_at(&self.collection, path)?;
        let documents = self.store.description(&at, self.store.read_source(&at)?)?;
        Ok(Contract { at, documents, imports: Vec::new() })
    }

    /// The imports from the same file. A description at a new path goes with those that it has the most
    /// operations in common with, if they have its title or that is half of them: a `/health` makes no two APIs one.
    fn imports_of(
        &self,
        contract: &Contract,
        lock: &mut Lock,
        candidates: &[usize],
        folder: &RelPath,
    ) -> Result<Vec<usize>> {
        let from = |spec: &str| {
            Vec::from_iter(candidates.iter().copied().filter(|it| lock.imports[*it].spec == spec))
        };
        let spec = self.collection.way_to(&contract.at);
        let mut found = from(&spec);
        if found.is_empty() && !candidates.is_empty() {
            let api = contract.api()?;
            let imports = candidates.iter().map(|index| &lock.imports[*index]);
            let counted =
                imports.map(|import| (links::records(import, &api).iter().flatten().count(), import));
            let alike = counted.filter(|(count, import)| {
                let has_title = import.title == Hash::of(&api.title.into());
                let all =
                    import.operations.len().max(api.operations.iter().filter(|it| import.takes(it)).count());
                *count > 0 && (has_title || 2 * count >= all)
            });
            found =
                alike.max_by_key(|(count, _)| *count).map_or(Vec::new(), |(_, import)| from(&import.spec));
        }
        if found.is_empty() {
            found.push(lock.imports.len());
            lock.imports.push(Import { folder: folder.clone(), spec, ..Import::default() });
        }
        Ok(found)
    }

    /// The description that Bruno Desktop syncs the collection with, if that is a local file.
    fn desktop_link(&self) -> Option<String> {
        let config = self.config().ok()?;
        config.view().open_api_source().filter(|source| !source.contains("://")).map(str::to_owned)
    }
}
