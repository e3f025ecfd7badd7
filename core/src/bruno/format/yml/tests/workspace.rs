use crate::bruno::format::yml::workspace::{Entry, add_collection, read, remove_collection, set_collection};

const EMPTY: &str = "opencollection: 1.0.0\ninfo:\n  name: \"Team\"\n  type: workspace\n\ncollections:\n\nspecs:\n\ndocs: ''\n";
const SHOP: &str = "  # Ours\n  - name: \"Shop\"\n    path: \"collections/shop\"\n    remote: \"https://git.example.test/shop.git\"\n";

fn with_entries(entries: &str) -> String {
    EMPTY.replace("collections:\n", &format!("collections:\n{entries}"))
}

#[test]
fn entries_that_desktop_drops_are_left_out() {
    let workspace =
        read(&with_entries(&format!("{SHOP}  - name: Lost\n  - name: 7\n    path: seven\n  - text\n")))
            .unwrap();
    let remote = Some("https://git.example.test/shop.git".to_owned());
    assert_eq!(workspace.name, "Team");
    assert_eq!(
        workspace.collections,
        [Entry { name: "Shop".into(), path: "collections/shop".into(), remote }]
    );
    assert_eq!(read(EMPTY).unwrap().collections, []);
}

#[test]
fn a_file_that_desktop_calls_invalid_is_refused() {
    let cases = [
        (EMPTY.replace("type: workspace", "type: http"), 4),
        (EMPTY.replace("\"Team\"", "\"\""), 3),
        (EMPTY.replace("\"Team\"", "2024"), 3),
        (format!("{EMPTY}specs:\n"), 11),
        (String::new(), 1),
    ];
    for (text, line) in cases {
        assert_eq!(read(&text).unwrap_err().line, line, "{text}");
        assert!(add_collection(&text, "a", "b").is_err());
    }
}

#[test]
fn an_entry_is_added_in_desktops_style_and_removed_without_a_trace() {
    let lines = "  - name: \"The \\\"new\\\" one\"\n    path: \"C:\\\\api\"\n";
    for entries in ["", SHOP] {
        for saved in [str::to_owned, |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let text = saved(&with_entries(entries));
            let added = add_collection(&text, "The \"new\" one", "C:\\api").unwrap();
            assert_eq!(added, saved(&with_entries(&format!("{entries}{lines}"))));
            assert_eq!(remove_collection(&added, "C:\\api"), Ok(text));
        }
    }
}

#[test]
fn a_missing_list_goes_after_the_info() {
    let text = EMPTY.replace("collections:\n\n", "");
    assert_eq!(add_collection(&text, "a", "b"), Ok(with_entries("  - name: \"a\"\n    path: \"b\"\n")));
}

#[test]
fn a_renamed_or_moved_entry_keeps_its_place_and_its_remote() {
    let text = with_entries(&format!("{SHOP}  - name: Other\n    path: other\n"));
    assert_eq!(add_collection(&text, "Store", "collections/shop"), Ok(text.replace("Shop", "Store")));
    let moved = text.replace("Shop", "Store").replace("collections/shop", "../store");
    assert_eq!(set_collection(&text, "collections/shop", "Store", "../store"), Ok(moved));
    assert_eq!(remove_collection(&text, "unknown"), Ok(text));
}

#[test]
fn a_name_that_desktop_would_lose_is_refused() {
    assert_eq!(add_collection(EMPTY, " ", "a").unwrap_err().field, "name");
    assert_eq!(add_collection(EMPTY, "a", "b\nc").unwrap_err().field, "path");
}
