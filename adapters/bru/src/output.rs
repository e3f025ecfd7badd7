//! Reading what `bru` prints. It is the only sign of progress, and all there is after a timeout.

use std::collections::HashMap;
use std::sync::LazyLock;

use brukit_ports::RelPath;
use brukit_ports::bru::Finish;
use regex::Regex;

/// The requests of a run by the name that `bru` prints for each.
pub(crate) struct Labels(HashMap<String, RelPath>);

impl Labels {
    pub(crate) fn new<'a>(requests: impl Iterator<Item = &'a RelPath>) -> Self {
        let label = |path: &RelPath| path.as_str().rsplit_once('.').map_or("", |(stem, _)| stem).to_owned();
        Self(requests.map(|path| (label(path), path.clone())).collect())
    }

    /// The request whose end a line announces.
    pub(crate) fn finished(&self, line: &str) -> Option<(&RelPath, Finish)> {
        let find = |label: &str| self.0.get(&label.replace('\\', "/"));
        if let Some(file) =
            line.strip_prefix('[').and_then(|rest| rest.strip_suffix("] Pre-request script error:"))
        {
            return Some((find(file.rsplit_once('.')?.0)?, Finish::Error));
        }
        // A name may have brackets of its own, so the longest that fits counts.
        line.rmatch_indices(" (").find_map(|(at, _)| {
            let (label, rest) = (&line[..at], &line[at + 2..]);
            if let Some(path) = label.strip_suffix(" Skipped:").and_then(find) {
                return Some((path, Finish::Skipped));
            }
            let code = rest.split(' ').next().and_then(|code| code.parse::<u16>().ok());
            let finish = match code {
                Some(code @ ..1000) if rest.ends_with(" ms") => Finish::Status(code),
                _ if rest.starts_with("request skipped") => Finish::Skipped,
                _ => Finish::Error,
            };
            Some((find(label)?, finish))
        })
    }

    /// The output without the lines that repeat the report, which leaves what scripts logged.
    pub(crate) fn script_output(&self, output: &str) -> String {
        const HEADINGS: [&str; 4] = ["Assertions", "Tests", "Pre-Request Tests", "Post-Response Tests"];
        static ROUTINE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(concat!(
                r"^(?:   [✓✕] |[┌│├└📊]|Wrote json results to |Ran all requests - [0-9]|Iteration: [0-9]+$",
                r"|Waiting for [0-9]+ms or |Executing [0-9]+ iterations in parallel|Client certificates has been added$",
                r"|QuickJS engine (?:crashed during cleanup and was replaced;|replaced again \())",
            ))
            .expect("the pattern is a valid literal")
        });
        let lines: Vec<&str> = output.lines().collect();
        let starts = |index: Option<usize>, marks: &[&str]| {
            index
                .and_then(|index| lines.get(index))
                .is_some_and(|line| marks.iter().any(|mark| line.starts_with(mark)))
        };
        let is_routine = |index: usize, line: &str| {
            line.trim().is_empty()
                || line.starts_with("      ") && starts(index.checked_sub(1), &["   ✕ "])
                || HEADINGS.contains(&line) && starts(Some(index + 1), &["   ✓ ", "   ✕ "])
                || ROUTINE.is_match(line)
                || line.len() < 4096 && self.finished(line).is_some()
        };
        let remarks = lines.iter().enumerate().filter(|(index, line)| !is_routine(*index, line));
        remarks.map(|(_, line)| *line).collect::<Vec<_>>().join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels() -> Labels {
        Labels::new(["a/Get.bru", "a/Get (old).bru"].map(|path| RelPath::parse(path).unwrap()).iter())
    }

    #[test]
    fn each_way_that_a_request_ends_is_recognized() {
        for (line, path, finish) in [
            ("a/Get (200 OK) - 12 ms", "a/Get.bru", Finish::Status(200)),
            ("a\\Get (old) (404 Not (quite) Found) - 1 ms", "a/Get (old).bru", Finish::Status(404)),
            ("a/Get (connect ECONNREFUSED 127.0.0.1:1)", "a/Get.bru", Finish::Error),
            ("a/Get (request skipped via pre-request script)", "a/Get.bru", Finish::Skipped),
            ("a/Get Skipped: (Prompt variables detected", "a/Get.bru", Finish::Skipped),
            ("[a/Get.bru] Pre-request script error:", "a/Get.bru", Finish::Error),
        ] {
            assert_eq!(labels().finished(line), Some((&RelPath::parse(path).unwrap(), finish)));
        }
        assert_eq!(labels().finished("other (200 OK) - 1 ms"), None);
    }

    #[test]
    fn only_what_the_report_lacks_remains() {
        let output = "before\na/Get (200 OK) - 1 ms\nAssertions\n   ✕ res.status: eq 1\n      expected\nafter\n\n┌─┐\n";
        assert_eq!(labels().script_output(output), "before\nafter");
        let logged = "Waiting for job 7\nExecuting step 2\nTests";
        assert_eq!(labels().script_output(logged), logged);
    }
}
