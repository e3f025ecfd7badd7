//! The order of a run. Postman goes from top to bottom, and `bru` runs the folders in a folder first.

use serde_json::json;

use crate::bruno::model::view::Item;
use crate::bruno::tools::import::tree::{Naming, Node, Tree};
use crate::bruno::tools::losses::Loss;

/// The contents of the folder `item`. Where a request with a script, such as a login, comes before a folder, the
/// requests before each folder get a folder of their own. Otherwise the tree matters more than the order.
pub(super) fn keep(mut children: Vec<Node>, item: &str, tree: &mut Tree) -> Vec<Node> {
    let last_folder = children.iter().rposition(|node| node.children.is_some()).unwrap_or_default();
    let early: Vec<&Node> = children[..last_folder].iter().filter(|node| node.children.is_none()).collect();
    if early.is_empty() {
        return children;
    }
    if early.iter().all(|node| Item::new(&node.model).scripts().next().is_none()) {
        tree.losses.push(Loss::new(
            item,
            "Some of its requests come before a folder, and bru runs its folders first.",
            "If the order matters, move those requests into a folder of their own, or give a run runFirst.",
        ));
        return children;
    }
    tree.notes.push(
        "bru runs folders first, so requests that come before a folder got one of their own.".to_owned(),
    );
    let mut late = children.split_off(last_folder + 1);
    let (mut ordered, mut requests) = (Vec::new(), Vec::<Node>::new());
    for node in children {
        if node.children.is_none() {
            requests.push(node);
            continue;
        }
        if let Some(name) = requests.first().map(|first| first.name.clone()) {
            let folder = Node::folder(&name, item, json!({}), std::mem::take(&mut requests));
            ordered.push(Node { naming: Naming::MadeUp, ..folder });
        }
        ordered.push(node);
    }
    ordered.append(&mut late);
    ordered
}
