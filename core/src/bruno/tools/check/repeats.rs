//! One finding for a variable that is undefined in many files, since one definition mends them all.

use std::collections::{HashMap, HashSet};

use super::problem::Located;

/// Up to this many files, every use is listed.
const MOST_FILES_LISTED: usize = 3;

/// Keeps the first of such a variable's findings. `located` is ordered by file and line.
pub(super) fn merge(mut located: Vec<Located>) -> Vec<Located> {
    let mut by_variable: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, found) in located.iter().enumerate() {
        if let Some(name) = &found.undefined {
            by_variable.entry(name.clone()).or_default().push(index);
        }
    }
    let mut dropped = HashSet::new();
    for mut uses in by_variable.into_values() {
        let files: HashSet<_> = uses.iter().map(|&index| &located[index].problem.relative_path).collect();
        if files.len() <= MOST_FILES_LISTED {
            continue;
        }
        let others = files.len() - 1;
        // A warning about a script must not stand in for an error, or the check would pass.
        uses.sort_by_key(|&index| located[index].problem.severity);
        let kept = &mut located[uses[0]];
        kept.problem.message += &format!(" It is undefined in {others} other files that use it.");
        kept.other_files = Some(others);
        dropped.extend(uses.into_iter().skip(1));
    }
    located.into_iter().enumerate().filter(|(index, _)| !dropped.contains(index)).map(|(_, it)| it).collect()
}
