//! Reading a script that does nothing but start another program with the same arguments.
//!
//! A script that does more is the user's own wrapper. To go around it could change what is sent, so
//! whatever is not understood here makes a script no shim.

use std::path::{Path, PathBuf};

/// What the shims of npm, pnpm and Yarn call their own folder.
const OWN_FOLDER: [&str; 5] = ["$basedir/", "$basedir_win/", "$basedir_abs/", "%~dp0/", "%dp0%/"];

/// Only the shell scripts that those three generate ask whether they run on Cygwin.
const GENERATED: &str = "*CYGWIN*";

/// The commands with which their batch files find their folder and choose a Node.
const BATCH_COMMANDS: [&str; 9] = ["echo", "goto", "exit", "setlocal", "endlocal", "title", "rem", ")", "::"];

/// Options of Node that make no difference to a request.
const HARMLESS_OPTIONS: [&str; 4] =
    ["--no-deprecation", "--no-warnings", "--disable-warning=", "--max-old-space-size="];

/// What a shim starts.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Shim {
    /// The script that it gives to Node, or the program that it starts.
    pub(super) target: PathBuf,
    /// Where it looks for Node before it tries `PATH`.
    pub(super) node_folders: Vec<PathBuf>,
}

/// The shell script `text`, which is in `folder`, as a shim.
pub(super) fn read_shell(text: &str, folder: &Path) -> Option<Shim> {
    let mut lines = text.lines().map(str::trim);
    let interpreter = lines.next()?.strip_prefix("#!")?;
    if !interpreter.split([' ', '/']).any(|word| ["sh", "bash", "dash", "zsh"].contains(&word)) {
        return None;
    }
    let is_generated = text.contains(GENERATED);
    let mut reader = Reader::new(folder);
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let words = words(line, &['"', '\'']);
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        match words.as_slice() {
            [command @ .., "$@"] => {
                let (variables, command) =
                    command.split_at(command.iter().take_while(|word| is_assignment(word)).count());
                reader.set(variables)?;
                reader.start(command.strip_prefix(&["exec"]).unwrap_or(command))?;
            }
            ["export", variables @ ..] => reader.set(variables)?,
            ["set", "-e" | "-eu"] | ["exit", "$?"] => {}
            // How a generated shim finds its folder changes from release to release, so the rest of it
            // is only searched for what a user would add.
            _ if is_generated && !words.iter().any(|word| changes_the_run(word)) => {}
            variables => reader.set(variables)?,
        }
    }
    reader.finish()
}

/// The batch file `text`, which is in `folder`, as a shim.
pub(super) fn read_batch(text: &str, folder: &Path) -> Option<Shim> {
    let mut reader = Reader::new(folder);
    for line in text.lines() {
        let words = words(&line.trim().trim_start_matches('@').replace('\\', "/"), &['"']);
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        for command in words.split(|word| ["&", "&&", "||"].contains(word)) {
            let Some((first, rest)) = command.split_first() else { continue };
            match (first.to_ascii_lowercase().as_str(), rest) {
                (name, _) if BATCH_COMMANDS.contains(&name) || name.starts_with(':') => {}
                ("if", [.., "("]) | ("call", [":find_dp0"]) => {}
                ("set", _) => reader.set_in_batch(&rest.join(" "))?,
                _ => reader.start(command.strip_suffix(&["%*"])?)?,
            }
        }
    }
    reader.finish()
}

/// What a script has done so far. A method gives `None` for what a shim would not do.
struct Reader<'a> {
    folder: &'a Path,
    target: Option<PathBuf>,
    node_folders: Vec<PathBuf>,
}

impl<'a> Reader<'a> {
    fn new(folder: &'a Path) -> Self {
        Self { folder, target: None, node_folders: Vec::new() }
    }

    /// Takes the `NAME=value` words of a shell script.
    fn set(&mut self, assignments: &[&str]) -> Option<()> {
        for assignment in assignments {
            match assignment.split_once('=')? {
                ("PATH", value) => {
                    let added = value.split(':').take_while(|folder| !["$PATH", "${PATH}"].contains(folder));
                    let added: Vec<_> = added.filter_map(|folder| self.path(folder)).collect();
                    self.node_folders.splice(..0, added);
                }
                ("NODE_PATH", _) => {}
                ("NODE_OPTIONS", value) if value.split_whitespace().all(is_harmless_option) => {}
                _ => return None,
            }
        }
        Some(())
    }

    /// Takes what follows `SET` in a batch file.
    fn set_in_batch(&mut self, assignment: &str) -> Option<()> {
        let (name, value) = assignment.split_once('=')?;
        match name.to_ascii_uppercase().as_str() {
            "DP0" | "PATH" | "PATHEXT" | "NODE_PATH" => Some(()),
            "_PROG" => self.use_node(value),
            _ => None,
        }
    }

    /// Takes a command that gets the script's arguments. Each branch must start the same target.
    fn start(&mut self, command: &[&str]) -> Option<()> {
        let target = match command {
            [target] | ["%_prog%", target] => target,
            [node, target] => {
                self.use_node(node)?;
                target
            }
            _ => return None,
        };
        let target = self.path(target)?;
        if *self.target.get_or_insert_with(|| target.clone()) == target { Some(()) } else { None }
    }

    fn use_node(&mut self, program: &str) -> Option<()> {
        let folder = program.trim_end_matches(".exe").strip_suffix("node")?;
        if !folder.is_empty() {
            let folder = self.path(folder).filter(|_| folder.ends_with('/'))?;
            self.node_folders.retain(|known| *known != folder);
            self.node_folders.insert(0, folder);
        }
        Some(())
    }

    /// The path that a word stands for, unless that depends on a variable or the working folder.
    fn path(&self, word: &str) -> Option<PathBuf> {
        let (path, written) = match OWN_FOLDER.iter().find_map(|name| word.strip_prefix(name)) {
            Some(below) => (self.folder.join(below), below),
            None => (PathBuf::from(word), word),
        };
        if !path.has_root() || written.contains(['$', '%', '`']) {
            return None;
        }
        Some(path.components().collect())
    }

    fn finish(self) -> Option<Shim> {
        Some(Shim { target: self.target?, node_folders: self.node_folders })
    }
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}

fn is_harmless_option(option: &str) -> bool {
    ["$NODE_OPTIONS", "${NODE_OPTIONS}"].contains(&option)
        || HARMLESS_OPTIONS.iter().any(|name| option.starts_with(name))
}

/// Whether a word of a shell script can change the variables or arguments of what is started.
fn changes_the_run(word: &str) -> bool {
    let lower = word.to_ascii_lowercase();
    ["export", "source", ".", "eval", "exec", "set"].contains(&word)
        || lower.contains("_proxy")
        || word.starts_with("NODE_")
}

/// The words of a line, without their `quotes`.
fn words(line: &str, quotes: &[char]) -> Vec<String> {
    let (mut words, mut word, mut open) = (Vec::new(), None::<String>, None);
    for c in line.chars() {
        match open {
            Some(quote) if c == quote => open = None,
            None if quotes.contains(&c) => {
                open = Some(c);
                word.get_or_insert_default();
            }
            None if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shim(target: &str, node_folders: &[&str]) -> Option<Shim> {
        Some(Shim { target: target.into(), node_folders: node_folders.iter().map(PathBuf::from).collect() })
    }

    fn shell(body: &str) -> Option<Shim> {
        read_shell(&format!("#!/usr/bin/env bash\n{body}\n"), Path::new("/own"))
    }

    fn batch(lines: &[&str]) -> Option<Shim> {
        read_batch(&lines.join("\r\n"), Path::new("/own"))
    }

    #[test]
    fn a_script_that_only_chooses_a_node_is_a_shim() {
        assert_eq!(shell(r#"NODE_OPTIONS="--no-deprecation" exec "/a b/bru"  "$@""#), shim("/a b/bru", &[]));
        assert_eq!(shell(r#"PATH="/n/bin:$PATH:/late" exec /bru "$@""#), shim("/bru", &["/n/bin"]));
        assert_eq!(
            shell("# mine\r\nset -e\r\nexport PATH=/m:$PATH\r\n\r\n/n/node '/bru.js' \"$@\"\r"),
            shim("/bru.js", &["/n", "/m"])
        );
    }

    #[test]
    fn a_script_that_does_more_is_not() {
        for body in [
            "export HTTPS_PROXY=http://localhost:1\nexec /bru \"$@\"",
            "https_proxy=http://localhost:1 exec /bru \"$@\"",
            "NODE_OPTIONS=--use-openssl-ca exec /bru \"$@\"",
            "unset NODE_OPTIONS\nexec /bru \"$@\"",
            ". ./variables\nexec /bru \"$@\"",
            "open-tunnel\nexec /bru \"$@\"",
            "exec /bru \"$@\" --insecure",
            "exec /bru --insecure \"$@\"",
            "exec node --use-openssl-ca /bru.js \"$@\"",
            "exec /usr/bin/proxychains /bru \"$@\"",
            "exec /bin/mynode /bru.js \"$@\"",
            "exec env -i /bru \"$@\"",
            "exec \"$HOME/bru\" \"$@\"",
            "exec bru \"$@\"",
            "/first \"$@\"\n/second \"$@\"",
            "",
        ] {
            assert_eq!(shell(body), None, "{body}");
        }
        assert_eq!(read_shell("#!/usr/bin/python3\n/bru \"$@\"", Path::new("/own")), None);
    }

    #[test]
    fn a_generated_script_is_a_shim_until_a_user_adds_to_it() {
        let generated = |added: &str| {
            shell(&format!(
                "basedir=$(where_am_i)\ncase $os in\n*CYGWIN*) exe=.exe ;;\nesac\n{added}\nif [ -n \"$exe\" ]; then\n\
                 exec \"$basedir/node.exe\" \"$basedir_win\"/'../bru.js' \"$@\"\nelse\n\
                 exec node \"$basedir_abs\"/'../bru.js' \"$@\"\nfi"
            ))
        };
        assert_eq!(generated("export NODE_PATH='/m':\"$NODE_PATH\""), shim("/own/../bru.js", &["/own"]));
        for added in ["export TOKEN=1", "[ -f x ] && . x", "unset HTTPS_PROXY", "set -- \"$@\" --insecure"] {
            assert_eq!(generated(added), None, "{added}");
        }
    }

    #[test]
    fn a_batch_file_is_a_shim_if_it_only_passes_its_arguments_on() {
        let start = r#"@"%~dp0\..\R & D\bru.cmd"   %*"#;
        assert_eq!(batch(&[start]), shim("/own/../R & D/bru.cmd", &[]));
        for added in ["@SET HTTPS_PROXY=http://localhost:1", "call variables.cmd", "if exist x set A=1"] {
            assert_eq!(batch(&[added, start]), None, "{added}");
        }
        assert_eq!(batch(&[r#"node "%~dp0\bru.js" %* --insecure"#]), None);
    }
}
