//! `apply_changes` and `import_requests` with curl.

mod changes;
mod curl;

use brukit_tests::tree;
use serde_json::Value;

use crate::fixture::Fixture;

impl Fixture {
    /// Fails if `word` is in `reply`, or in any file of the collection, the state or the temporary folder.
    #[track_caller]
    pub(crate) fn assert_nowhere(&self, word: &str, reply: &Value) {
        assert!(!reply.to_string().contains(word), "{reply}");
        for (path, bytes) in [&self.root, &self.sandbox.home(), &self.sandbox.top().join("tmp")]
            .into_iter()
            .flat_map(|it| tree(it))
        {
            let text = String::from_utf8_lossy(&bytes);
            assert!(!path.contains(word) && !text.contains(word), "{path}: {text}");
        }
    }
}
