//! A bound secret when the keychain fails, or holds what this version did not write.

use serde_json::json;

use super::world::{ROOT, World};
use crate::bruno::store::Rebind;
use crate::bruno::{Bruno, Hosts};
use crate::ports::secrets::{Secret, SecretStore};
use crate::revision::Revision;
use crate::sync::lock;
use crate::{Code, Result};

/// A request that uses the secret `key`, stored as the first release did it. It gives the digest of that entry.
fn shop() -> (World, Revision) {
    let world = World::new();
    world.request("a.bru", "headers {\n  X-Key: {{key}}\n}\n");
    world.save("environments/dev.bru", "vars:secret [\n  key\n]\n");
    let digest = Revision::of_parts(["collection", ROOT, "dev", "key"]);
    world.keychain.set(&format!("v1:{digest}"), &Secret::new("value".into())).unwrap();
    (world, digest)
}

fn set(world: &World, value: &str, hosts: Option<&str>) -> Result<()> {
    let rebind = Rebind::Replace(hosts.map(|host| Hosts::parse(&[host]).unwrap()));
    let changed = world.commit(|editor| {
        editor.set_secret(
            editor.collection.secret("dev", "key"),
            Secret::new(value.into()),
            Some(rebind.clone()),
        );
        Ok(())
    });
    changed.map(drop)
}

#[test]
fn an_entry_without_a_binding_goes_anywhere_and_one_with_a_damaged_binding_nowhere() {
    let (world, digest) = shop();
    let options = json!({"environment": "dev"});
    world
        .bru
        .expect(|job, _| assert!(job.environment.values["key"] == "value" && job.allowed_hosts.is_empty()));
    world.run(options.clone()).unwrap();

    for damaged in ["", "[]", "a.test", r#"["*"]"#] {
        world.keychain.set(&format!("hosts-v1:{digest}"), &Secret::new(damaged.into())).unwrap();
        assert_eq!(world.run(options.clone()).unwrap_err().code(), Code::ParseError, "{damaged}");
    }

    set(&world, "value", Some("a.test")).unwrap();
    world.bru.expect(|job, _| assert_eq!(job.allowed_hosts[0].hosts, ["a.test"]));
    world.run(options).unwrap();
}

#[test]
fn a_write_that_fails_halfway_leaves_the_value_with_the_binding_that_it_had() {
    let (world, _) = shop();
    set(&world, "value", Some("a.test")).unwrap();
    for (refused, hosts) in [("new", Some("b.test")), (r#"["b.test"]"#, Some("b.test")), ("new", None)] {
        *lock(&world.keychain.refused) = Some(refused);
        assert_eq!(set(&world, "new", hosts).unwrap_err().code(), Code::SecretStoreUnavailable);
        assert_eq!(world.keychain.values(), [r#"["a.test"]"#, "value"]);
    }
}

#[test]
fn a_value_is_read_only_where_it_is_needed_and_then_once() {
    let (world, _) = shop();
    let take_read = || std::mem::take(&mut *lock(&world.keychain.read));
    let environment = || world.tool(Bruno::get_environment, json!({"environment": "dev"})).unwrap();
    assert!(environment().to_string().contains(r#""present":true"#), "{}", environment());
    world.tool(Bruno::check_collection, json!({})).unwrap();
    assert_eq!(take_read(), [""; 0]);

    set(&world, "new", Some("a.test")).unwrap();
    assert_eq!(take_read(), ["value"], "the old value is kept for a rollback");
    world.bru.expect(|_, _| {});
    world.run(json!({"environment": "dev"})).unwrap();
    assert_eq!(take_read(), ["new", r#"["a.test"]"#]);

    let deleted = world.commit(|editor| {
        editor.delete_secret(editor.collection.secret("dev", "key"));
        Ok(())
    });
    deleted.unwrap();
    assert!(take_read().is_empty() && world.keychain.values().is_empty());
}
