//! The rules of docs/architecture.md that the compiler does not enforce.

use brukit_tests::{repository, tree};

/// A source file of the core that is not a test: its module path, and its text without comments.
struct Source {
    module: Vec<String>,
    code: String,
}

fn sources() -> Vec<Source> {
    let files = tree(&repository().join("core/src"));
    let is_test = |path: &str| path.contains("tests/") || path.ends_with("tests.rs");
    let files = files.into_iter().filter(|(path, _)| !is_test(path));
    let files = files.inspect(|(path, _)| assert!(path.ends_with(".rs"), "{path} is not Rust"));
    files.map(|(path, bytes)| source(&path, &String::from_utf8(bytes).unwrap())).collect()
}

fn source(path: &str, text: &str) -> Source {
    let module = path.trim_end_matches(".rs").split('/').filter(|part| !matches!(*part, "mod" | "lib"));
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    Source { module: module.map(str::to_owned).collect(), code: lines.join("\n") }
}

impl Source {
    /// Every path from `crate` or `super` that it names, in a `use` line or elsewhere, from the top.
    fn paths(&self) -> Vec<Vec<String>> {
        let mut paths = Vec::new();
        for (at, _) in self.code.match_indices("crate::").chain(self.code.match_indices("super::")) {
            if !self.code[..at].ends_with("::") {
                expand(&self.code[at..], self.module.clone(), &mut paths);
            }
        }
        paths
    }
}

/// Adds the paths of the use tree at the start of `text`, and gives the rest of the text.
fn expand<'a>(mut text: &'a str, mut path: Vec<String>, paths: &mut Vec<Vec<String>>) -> &'a str {
    loop {
        if let Some(mut rest) = text.strip_prefix('{') {
            while !rest.trim_start().starts_with('}') {
                rest = expand(rest.trim_start(), path.clone(), paths);
                rest = rest[rest.find([',', '}']).unwrap()..].trim_start_matches(',');
            }
            return &rest.trim_start()[1..];
        }
        let (word, rest) =
            text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
        match word {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            _ => path.push(word.to_owned()),
        }
        match rest.strip_prefix("::") {
            Some(next) => text = next,
            None => {
                paths.push(path);
                return rest;
            }
        }
    }
}

/// The part of the core that a path lies in. The small things that all may use lie in none.
fn part(path: &[String]) -> &str {
    match Vec::from_iter(path.iter().map(String::as_str))[..] {
        ["bruno", floor @ ("tools" | "store" | "format" | "analysis" | "model" | "settings"), ..] => floor,
        ["bruno", ..] => "facade",
        ["ports", "bru", ..] => "bru",
        [
            top @ ("ports" | "write" | "text" | "openapi" | "bruto" | "registry" | "fuzzing" | "receipt"
            | "folder"),
            ..,
        ] => top,
        _ => "",
    }
}

/// The tool modules that are made of others, or that serve all.
const MADE_OF: [(&str, &str); 7] = [
    ("batch", "requests folders moves collections environments variables copy"),
    ("copy", "environments"),
    ("coverage", "run"),
    ("requests", "resolve"),
    ("run", "resolve import"),
    ("sync", "import"),
    ("", "arguments excerpt filter lacks losses paging reply"),
];

fn may_use(from: &[String], to: &[String]) -> bool {
    if part(from) == "tools" && part(to) == "tools" {
        let (Some(user), Some(used)) = (from.get(2), to.get(2)) else { return true };
        let is_listed = |(made, of): &(&str, &str)| {
            (made.is_empty() || made == user) && of.split(' ').any(|it| it == used)
        };
        return user == used || MADE_OF.iter().any(is_listed);
    }
    let below = match part(from) {
        "facade" => "tools store settings ports bru",
        "tools" => "store format analysis model settings openapi receipt text ports bru",
        "store" => "format analysis model settings openapi receipt folder write text ports bru",
        "analysis" => "model openapi text",
        "format" => "model text",
        "model" | "openapi" => "text",
        "settings" => "model ports bru",
        "bruto" => "receipt folder write text ports",
        "registry" => "folder write text ports",
        "receipt" => "folder text ports",
        "write" => "text ports",
        "folder" => "ports",
        "fuzzing" => "tools format model text",
        _ => "",
    };
    part(to).is_empty() || part(to) == part(from) || below.split(' ').any(|it| it == part(to))
}

fn arrows_up(sources: &[Source]) -> Vec<String> {
    let mut arrows = Vec::new();
    for source in sources {
        for path in source.paths().into_iter().filter(|path| !may_use(&source.module, path)) {
            arrows.push(format!("{} -> {}", source.module.join("::"), path.join("::")));
        }
    }
    arrows
}

#[test]
fn no_arrow_runs_up() {
    let sources = sources();
    assert!(sources.iter().map(|source| source.paths().len()).sum::<usize>() > 500);
    assert_eq!(arrows_up(&sources), [""; 0]);
}

#[test]
fn an_arrow_up_is_found_however_it_is_spelled() {
    let planted = [
        source("bruno/model/view.rs", "use crate::{Result, bruno::{model::url, store::Store as S}};"),
        source("bruno/format/bru/mod.rs", "use super::super::analysis;"),
        source("bruno/store/reader.rs", "fn f(bruno: &crate::bruno::Bruno) {}"),
        source("bruno/tools/search.rs", "use super::{reply, run::Runner};"),
    ];
    let expected = [
        "bruno::model::view -> bruno::store::Store",
        "bruno::format::bru -> bruno::analysis",
        "bruno::store::reader -> bruno::Bruno",
        "bruno::tools::search -> bruno::tools::run::Runner",
    ];
    assert_eq!(arrows_up(&planted), expected);
}

#[test]
fn each_of_these_words_has_its_one_place() {
    let sources = sources();
    let places = |word: &str| -> Vec<String> {
        sources
            .iter()
            .flat_map(|source| source.code.matches(word).map(|_| source.module.join("::")))
            .collect()
    };
    assert_eq!(places("impl Bruno "), ["bruno"]);
    assert_eq!(places("brukit_bru"), ["bruno"]);
    for word in [
        "NODE_OPTIONS",
        "--sandbox",
        "--env-file",
        "--global-env=",
        "--reporter",
        "--bail",
        "--source",
        "preload",
    ] {
        assert_eq!(places(word), [""; 0], "{word}");
    }
    for port in ["dyn Storage", ".storage", "dyn SecretStore", "Writer"] {
        let in_tools = places(port).into_iter().filter(|place| place.starts_with("bruno::tools"));
        assert_eq!(Vec::from_iter(in_tools), [""; 0], "{port}");
    }
}
