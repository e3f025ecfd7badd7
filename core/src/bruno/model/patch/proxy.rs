//! The two shapes of a collection's proxy.

use serde_json::{Map, Value, json};

/// Readies a collection's `model` for a `patch` that gives members of today's shape.
pub(crate) fn prepare_for(patch: &Map<String, Value>, model: &mut Value) {
    let patched = patch.get("config").map_or(&Value::Null, |config| &config["proxy"]);
    if ["config", "inherit", "disabled"].iter().any(|key| patched.get(key).is_some()) {
        modernize_proxy(&mut model["config"]);
    }
}

/// Brings a proxy in the old, flat shape into today's, as Desktop does when it saves. Bruno would
/// ignore members of today's shape beside the old ones.
pub(crate) fn modernize_proxy(config: &mut Value) {
    let Some(Value::Object(old)) = config.get_mut("proxy") else { return };
    let Some(enabled) = old.shift_remove("enabled") else { return };
    if let Some(Value::Object(auth)) = old.get_mut("auth")
        && auth.shift_remove("enabled").is_some_and(|enabled| enabled == false)
    {
        auth.insert("disabled".into(), true.into());
    }
    let mut proxy = json!({ "inherit": enabled == "global", "config": old });
    if enabled == false {
        proxy["disabled"] = true.into();
    }
    config["proxy"] = proxy;
}
