//! Unified diffs for people and models to read.

use std::time::Duration;

use similar::TextDiff;

use super::lines::clip;

/// A minified body is one huge line, which would otherwise use up the whole budget.
const LONGEST_LINE: usize = 400;
/// Finding the fewest changes is quadratic in their number. Past its deadline, a diff is still true
/// but shows more lines as changed.
const MOST_LINES_WITHOUT_DEADLINE: usize = 2_500;

/// Builds one diff over several files, up to a size.
pub(crate) struct Diff {
    text: String,
    budget: usize,
    /// How many more files it may show.
    room_for_files: usize,
    lines_left_out: usize,
    files_left_out: usize,
}

impl Diff {
    pub(crate) fn with_budget(budget: usize) -> Self {
        Self { text: String::new(), budget, room_for_files: usize::MAX, lines_left_out: 0, files_left_out: 0 }
    }

    pub(crate) fn of_at_most(self, files: usize) -> Self {
        Self { room_for_files: files, ..self }
    }

    /// Counts a file as left out if there is no room for it, so that its texts need not be prepared.
    pub(crate) fn leaves_out_next_file(&mut self) -> bool {
        let is_full = self.lines_left_out > 0 || self.room_for_files == 0;
        self.files_left_out += usize::from(is_full);
        is_full
    }

    /// Adds a file. `before` is `None` for a new one.
    pub(crate) fn file(&mut self, name: &str, before: Option<&str>, after: &str) {
        if self.leaves_out_next_file() {
            return;
        }
        self.room_for_files -= 1;
        let old_name = before.map_or("/dev/null".to_owned(), |_| format!("a/{name}"));
        let before = before.unwrap_or("");
        let lines = before.lines().count() + after.lines().count();
        let mut config = TextDiff::configure();
        if lines > MOST_LINES_WITHOUT_DEADLINE {
            config.timeout(Duration::from_millis(20) + Duration::from_micros(lines as u64));
        }
        let diff = config.diff_lines(before, after);
        let unified =
            diff.unified_diff().context_radius(2).header(&old_name, &format!("b/{name}")).to_string();
        unified.lines().for_each(|line| self.line(line));
    }

    /// Adds a line of its own, such as a note of a move.
    pub(crate) fn line(&mut self, line: &str) {
        let shown = clip(line, LONGEST_LINE);
        if self.lines_left_out > 0 || self.text.len() + shown.len() > self.budget {
            self.lines_left_out += 1;
            return;
        }
        self.text.push_str(shown);
        if shown.len() < line.len() {
            self.text.push_str(super::marks::LINE_CUT);
        }
        self.text.push('\n');
    }

    pub(crate) fn finish(self) -> String {
        let Self { text, lines_left_out: lines, files_left_out: files, .. } = self;
        match (lines, files) {
            (0, 0) => text,
            (0, _) => format!("{text}[diff cut: {files} more files]\n"),
            (_, 0) => format!("{text}[diff cut: {lines} more lines]\n"),
            _ => format!("{text}[diff cut: {lines} more lines, and {files} more files]\n"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diff_is_unified() {
        let mut diff = Diff::with_budget(1000);
        diff.file("x", Some("a\nb\n"), "a\nc\n");
        diff.file("same", Some("a\n"), "a\n");
        assert_eq!(diff.finish(), "--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n");
    }

    #[test]
    fn a_cut_diff_says_so() {
        let mut diff = Diff::with_budget(40);
        diff.file("x", None, &"line\n".repeat(10));
        diff.file("y", None, "line\n");
        assert_eq!(
            diff.finish(),
            "--- /dev/null\n+++ b/x\n@@ -0,0 +1,10 @@\n[diff cut: 10 more lines, and 1 more files]\n"
        );
    }
}
