//! Against a real Gitea on loopback.

use brukit_tests::Gitea;
use serde_json::Value;

#[test]
#[ignore = "needs BRUKIT_GITEA"]
fn gitea_serves_a_description_of_all_its_operations() {
    let description: Value = serde_json::from_str(&Gitea::start().description()).unwrap();
    let paths = description["paths"].as_object().unwrap().values();
    assert_eq!(paths.map(|path| path.as_object().unwrap().len()).sum::<usize>(), 467);
}
