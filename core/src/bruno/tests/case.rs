//! A filesystem that ignores case, as those of macOS and Windows do.

use std::sync::atomic::Ordering;

use serde_json::json;

use super::world::World;
use crate::Code;
use crate::bruno::Bruno;

#[test]
fn a_path_in_another_case_is_taken_as_the_disk_spells_it() {
    let world = World::new();
    for name in ["List", "Make"] {
        world.request(&format!("Users/{name}.bru"), "");
    }
    let get = |path: &str| world.tool(Bruno::get_request, json!({"relativePath": path}));
    assert_eq!(get("Users/make.bru").unwrap_err().code(), Code::NotFound);

    world.storage.ignores_case.store(true, Ordering::Relaxed);
    for path in ["Users/make.bru", "USERS/MAKE.BRU", "users/make"] {
        assert_eq!(get(path).unwrap()["relativePath"], "Users/Make.bru", "{path}");
    }
    let folder = world.tool(Bruno::get_folder, json!({"relativePath": "users"})).unwrap();
    assert_eq!(folder["relativePath"], "Users");

    let revision = get("Users/make.bru").unwrap()["revision"].take();
    let arguments = json!({"relativePath": "users/make.bru", "position": 1, "expectedRevision": revision});
    assert_eq!(world.tool(Bruno::move_request, arguments).unwrap()["relativePath"], "Users/Make.bru");
    let listed = world.tool(Bruno::list_items, json!({"parentPath": "users"})).unwrap();
    assert_eq!(listed["items"][0]["relativePath"], "Users/Make.bru", "{listed}");
    assert_eq!(listed["total"], 2);
}
