//! Imports run one way, in the order that `docs/architecture.md` gives.

use crate::support::{files_in, in_repository};

#[test]
fn each_module_imports_only_those_before_it() {
    let page = std::fs::read_to_string(in_repository("docs/architecture.md")).unwrap();
    let table = page.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
    let cells = table.lines().filter_map(|row| row.strip_prefix("| `")?.split(" |").next());
    let order: Vec<&str> =
        cells.flat_map(|cell| cell.split(", ")).map(|name| name.trim_matches('`')).collect();
    let place = |module: &str| order.iter().position(|name| *name == module);

    let root = in_repository("src");
    for path in files_in(&root, "rs") {
        let first = path.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
        let module = first.trim_end_matches(".rs");
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let own = place(module).unwrap_or_else(|| panic!("the table lacks `{module}`"));
        for rest in std::fs::read_to_string(&path).unwrap().split("crate::").skip(1) {
            let list = rest.strip_prefix('{').and_then(|list| list.split('}').next());
            for used in list.map_or(vec![rest], |list| list.split(", ").collect()) {
                let used =
                    used.split(|c: char| !c.is_ascii_lowercase() && c != '_').next().unwrap();
                assert!(
                    place(used).is_some_and(|other| other <= own),
                    "{} imports `{used}`",
                    path.display()
                );
            }
        }
    }
}
