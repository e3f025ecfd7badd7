//! The adapter on repositories that real git made. Reftable needs git 2.45.

use brukit_tests::{Outcome, Sandbox};

use super::*;

/// Arguments of `git init` for each way to store references and to name objects.
const FORMATS: [&[&str]; 4] = [
    &["--ref-format=files"],
    &["--ref-format=reftable"],
    &["--ref-format=files", "--object-format=sha256"],
    &["--ref-format=reftable", "--object-format=sha256"],
];

/// An empty repository `main` on the branch `trunk`.
fn repository(format: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git(".", &[&["init", "-qb", "trunk", "main"], format].concat());
    sandbox
}

/// Commits everything in `checkout`, dated `day` days after the start of 2020, and returns the id.
fn commit(sandbox: &Sandbox, checkout: &str, day: i64) -> String {
    sandbox.git(checkout, &["add", "."]);
    let mut git = sandbox.program("git");
    git.current_dir(sandbox.path(checkout)).env("GIT_CONFIG_NOSYSTEM", "1");
    git.env("GIT_COMMITTER_DATE", format!("{} +0000", 1_577_836_800 + day * 86_400));
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.test"]);
    Outcome::of(git.args(["commit", "--allow-empty", "-qm", checkout])).success();
    sandbox.git(checkout, &["rev-parse", "HEAD"])
}

fn real_path(sandbox: &Sandbox, folder: &str) -> PathBuf {
    canonical(&sandbox.path(folder)).unwrap()
}

#[test]
fn head_names_the_commit_the_branch_and_the_worktree() {
    for format in FORMATS {
        let sandbox = repository(format);
        let head = |folder| {
            let head = Git.head(&sandbox.path(folder));
            assert_eq!(head.commit, Git.commit(&sandbox.path(folder)));
            assert_eq!(head.why_no_main_checkout, None);
            [head.commit, head.branch, head.worktree, head.why_no_commit].map(Option::unwrap_or_default)
        };
        assert_eq!(Git.head(&sandbox.path(".")), Head::default());
        assert_eq!(head("main"), ["", "trunk", "", "the branch has no commit yet"], "{format:?}");

        sandbox.write("main/src/a", "a");
        let first = commit(&sandbox, "main", 0);
        sandbox.git("main", &["worktree", "add", "-qb", "fix/café", "../tree"]);
        let second = commit(&sandbox, "tree", 1);
        for _ in ["as written", "packed"] {
            assert_eq!(head("main/src"), [&first, "trunk", "", ""]);
            assert_eq!(head("tree/src"), [&second, "fix/café", "tree", ""]);
            sandbox.git("main", &["pack-refs", "--all"]);
        }
        sandbox.git("tree", &["checkout", "-q", "--detach", &first]);
        assert_eq!(head("tree"), [&first, "", "tree", ""]);
        let checkout = Checkout { top: real_path(&sandbox, "tree"), main: Some(real_path(&sandbox, "main")) };
        assert_eq!(Git.checkout(&sandbox.path("tree/src")), Some(checkout));
    }
}

#[test]
fn a_missing_commit_is_explained() {
    let sandbox = repository(&["--ref-format=reftable"]);
    commit(&sandbox, "main", 0);
    let why = |folder| Git.head(&sandbox.path(folder)).why_no_commit.unwrap();
    sandbox.write("main/pruned/.git", "gitdir: ../.git/worktrees/gone\n");
    assert_eq!(why("main/pruned"), "the repository cannot be opened");
    sandbox.git(".", &["clone", "-q", "--bare", "main", "bare/.git"]);
    assert!(why("bare").contains("bare"));
    sandbox.write("main/.git/reftable/tables.list", "gone.ref\n");
    assert_eq!(why("main"), "the repository's HEAD cannot be read");
    assert_eq!(Git.contains(&sandbox.path("main"), "trunk"), None);
}

#[test]
fn a_worktree_of_a_submodule_has_the_submodule_as_its_main_checkout() {
    let sandbox = repository(&[]);
    sandbox.write("main/a", "a");
    let first = commit(&sandbox, "main", 0);
    sandbox.git(".", &["init", "-q", "outer"]);
    sandbox
        .git("outer", &["-c", "protocol.file.allow=always", "submodule", "-q", "add", "../main", "libs/one"]);
    sandbox.git("outer/libs/one", &["worktree", "add", "-q", "../../../tree"]);
    let (tree, main) = (real_path(&sandbox, "tree"), real_path(&sandbox, "outer/libs/one"));
    assert_eq!(Git.checkout(&tree), Some(Checkout { top: tree.clone(), main: Some(main.clone()) }));
    assert_eq!(Git.checkout(&main), Some(Checkout { top: main, main: None }));
    assert_eq!(Git.file_at(&tree, &first, &RelPath::parse("a").unwrap()).unwrap(), b"a");
}

#[test]
fn a_worktree_without_a_confirmed_main_checkout_says_why() {
    let sandbox = repository(&[]);
    commit(&sandbox, "main", 0);
    sandbox.git(".", &["clone", "-q", "--bare", "main", "bare.git"]);
    sandbox.git("bare.git", &["worktree", "add", "-q", "../of-bare"]);
    sandbox.git(".", &["clone", "-q", "--separate-git-dir=apart.git", "main", "apart"]);
    sandbox.git("apart", &["worktree", "add", "-q", "../of-apart"]);
    sandbox.git("main", &["worktree", "add", "-q", "../tree"]);
    sandbox.write("copy/.git", sandbox.read("tree/.git"));
    sandbox.git(".", &["clone", "-q", "main", "other"]);
    sandbox.git("other", &["worktree", "add", "-q", "../of-other"]);
    sandbox.git("other", &["config", "core.worktree", "../../main"]);

    for (folder, reason) in [
        ("of-bare", "is bare"),
        ("of-apart", "does not record"),
        ("copy", "does not list this folder"),
        ("of-other", "does not record"),
    ] {
        let top = real_path(&sandbox, folder);
        let head = Git.head(&top);
        assert!(head.commit.is_some() && head.why_no_main_checkout.unwrap().contains(reason), "{folder}");
        assert_eq!(Git.checkout(&top), Some(Checkout { top, main: None }));
    }
}

#[test]
fn contains_follows_merges_and_takes_ids_and_branches_only() {
    for format in FORMATS {
        let sandbox = repository(format);
        let contains = |revision: &str| Git.contains(&sandbox.path("main"), revision);
        assert_eq!(contains("trunk"), Some(false));
        let first = commit(&sandbox, "main", 10);
        sandbox.git("main", &["worktree", "add", "-qb", "work", "../tree"]);
        let work = commit(&sandbox, "tree", 11);
        // Made on a machine whose clock is behind.
        let skewed = commit(&sandbox, "main", 8);
        for (revision, expected) in
            [(&*first, true), (&skewed, true), ("trunk", true), (&work, false), ("work", false)]
        {
            assert_eq!(contains(revision), Some(expected), "{revision} {format:?}");
        }
        sandbox.git("main", &["merge", "-q", "--no-edit", "work"]);
        assert_eq!([contains(&work), contains("work")], [Some(true); 2]);

        sandbox.git("main", &["branch", "gone"]);
        sandbox.git("main", &["branch", "-qD", "gone"]);
        let tree = sandbox.git("main", &["rev-parse", "HEAD^{tree}"]);
        let made_up = ["0".repeat(40), "f".repeat(40), "f".repeat(64), "x".repeat(5000)];
        let odd =
            ["", "gone", "HEAD", "trunk~1", "trunk/x", "../../HEAD", "a\0b", "\n", "é", &first[..7], &tree];
        for revision in odd.into_iter().chain(made_up.iter().map(String::as_str)) {
            assert_eq!(contains(revision), Some(false), "{revision:?} {format:?}");
        }
        assert_eq!(Git.contains(&sandbox.path("."), &first), None);
    }
}

#[test]
fn contains_leaves_the_history_before_a_commit_unread() {
    let sandbox = repository(&[]);
    let [oldest, old, ..] = [0, 10, 20, 100].map(|day| commit(&sandbox, "main", day));
    sandbox.git("main", &["worktree", "add", "-qb", "work", "../tree"]);
    commit(&sandbox, "tree", 101);
    sandbox.git(".", &["clone", "-q", "--no-local", "--depth=1", "main", "shallow"]);
    sandbox.git("shallow", &["fetch", "-q", "--depth=1", "origin", "work:work"]);
    assert_eq!(Git.contains(&sandbox.path("main"), &oldest), Some(true));
    assert_eq!(Git.contains(&sandbox.path("shallow"), "work"), Some(false));

    // A walk that gets as far as the missing commit fails.
    std::fs::remove_file(sandbox.path(format!("main/.git/objects/{}/{}", &old[..2], &old[2..]))).unwrap();
    assert_eq!(Git.contains(&sandbox.path("main"), "work"), Some(false));
    assert_eq!(Git.contains(&sandbox.path("main"), &oldest), None);
}

#[test]
fn file_at_reads_regular_files_below_the_folder() {
    let sandbox = repository(&[]);
    sandbox.write("main/top", "top");
    sandbox.write("main/app/src/é.ts", "old");
    sandbox.write("main/app/huge", vec![0; LARGEST_FILE as usize + 1]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("../top", sandbox.path("main/app/link")).unwrap();
    let first = commit(&sandbox, "main", 0);
    sandbox.write("main/app/src/é.ts", "new");
    commit(&sandbox, "main", 1);

    let file =
        |folder, revision, path| Git.file_at(&sandbox.path(folder), revision, &RelPath::parse(path).unwrap());
    assert_eq!(file("main/app", &first, "src/é.ts").unwrap(), b"old");
    assert_eq!(file("main", "trunk", "app/src/é.ts").unwrap(), b"new");
    for path in ["top", "src", ".", "huge", "link", "src/é.ts/x"] {
        assert_eq!(file("main/app", &first, path), None, "{path}");
    }
    assert_eq!(file("main", "trunk:top", "top"), None);
}

#[test]
fn a_reftable_is_read_across_blocks_and_newer_tables_override_older_ones() {
    let sandbox = repository(&["--ref-format=reftable"]);
    let first = commit(&sandbox, "main", 0);
    let names: Vec<_> =
        (0..2000).map(|number| format!("refs/heads/{number:04}-{}", "x".repeat(20))).collect();
    let updates: String = names.iter().map(|name| format!("create {name} {first}\n")).collect();
    let mut git = sandbox.program("git");
    Outcome::with_input(git.args(["-C", "main", "update-ref", "--stdin"]), updates).success();
    sandbox.git("main", &["tag", "-am", "One", "v1"]);
    sandbox.git("main", &["tag", "v2"]);
    sandbox.git("main", &["update-ref", "-d", &names[0]]);
    assert!(sandbox.read("main/.git/reftable/tables.list").lines().count() > 1);

    let find = |name| reftable::find(&sandbox.path("main/.git/reftable"), name).unwrap();
    for name in names.iter().skip(1).step_by(37).map(String::as_str).chain(["refs/tags/v2"]) {
        assert_eq!(find(name), reftable::Target::Object(first.parse().unwrap()), "{name}");
    }
    for name in [&names[0], "refs/heads/1000", "refs/zzz"] {
        assert_eq!(find(name), reftable::Target::Missing, "{name}");
    }
}

#[test]
fn a_damaged_reftable_gives_no_panic_and_a_cut_one_no_wrong_answer() {
    let sandbox = repository(&["--ref-format=reftable"]);
    commit(&sandbox, "main", 0);
    sandbox.git("main", &["pack-refs"]);
    let name = sandbox.read("main/.git/reftable/tables.list");
    let table = std::fs::read(sandbox.path("main/.git/reftable").join(name.trim())).unwrap();
    let find = |table: &[u8]| reftable::find_in_table(table, b"refs/heads/trunk");
    let whole = find(&table);
    assert!(matches!(whole, Some(Some(reftable::Target::Object(_)))));
    for at in 0..table.len() {
        let cut = find(&table[..at]);
        assert!(cut.is_none() || cut == whole, "cut at {at}");
        for byte in [0, 0x7f, 0xff] {
            let mut damaged = table.clone();
            damaged[at..].iter_mut().take(12).for_each(|place| *place = byte);
            find(&damaged);
        }
    }
}
