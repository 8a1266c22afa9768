//! Holds `src` to its layers: which module may use which, and which may touch the disk.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::source_paths::{SourcePath, paths_in, tokens};
use crate::support::{read_text, repository};

/// The top-level modules, each with what it may use besides itself and `base`.
/// An entry is a module, one item of a module, or `..NAME` for every module above the row of `NAME`.
const DEPENDENCIES: &[(&[&str], &[&str])] = &[
    (&["base", "json", "files", "anim"], &[]),
    (&["rigging", "draw", "sound"], &["anim"]),
    (&["text", "render"], &["draw"]),
    (&["scene"], &["anim", "draw", "sound", "json::Place"]),
    (&["eval"], &["scene", "anim", "draw"]),
    (&["document"], &["json", "anim", "draw", "scene"]),
    // Importers resample curves, and tell which way is up in motion capture by finding its humanoid.
    (&["import"], &["document", "json", "anim", "draw", "scene", "files", "rigging"]),
    (&["compile"], &["..compile"]),
    (&["output"], &["sound"]),
    (&["film", "review", "golden", "export", "edit"], &["..film"]),
    (&["sheet"], &["..film", "film"]),
    (&["report"], &["..film", "review"]),
    (&["preview"], &["..preview"]),
];

/// The modules of the binary. It reaches the library as `rigreel::`, where the compiler allows only what is public.
const BINARY: [&str; 2] = ["main", "cli"];

/// The modules that may use `std::fs`, as unit tests also may.
const DISK_USERS: [&str; 3] = ["files", "output", "cli"];

struct SourceFile {
    /// From the root of the repository.
    name: String,
    /// The module that the file is, such as `["render", "cpu"]`. It is `["lib"]` or `["main"]` for a crate's root.
    module: Vec<String>,
    text: String,
}

impl SourceFile {
    fn new(name: &str, text: &str) -> Self {
        let stem = name.trim_start_matches("src/").trim_end_matches(".rs").trim_end_matches("/mod");
        Self {
            name: name.to_owned(),
            module: stem.split('/').map(str::to_owned).collect(),
            text: text.to_owned(),
        }
    }

    /// A line for each path in the file that breaks a rule.
    fn violations(&self, is_allowed: fn(&SourcePath) -> bool) -> Vec<String> {
        let paths = paths_in(&self.text, &self.module);
        let refused = paths.iter().filter(|path| !is_allowed(path));
        refused.map(|path| format!("{}:{}: {}", self.name, path.line, path.target)).collect()
    }
}

fn source_files(folder: &str) -> Vec<SourceFile> {
    let mut files = Vec::new();
    for entry in repository(folder).read_dir().unwrap() {
        let entry = entry.unwrap();
        let name = format!("{folder}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            files.extend(source_files(&name));
        } else if Path::new(&name).extension().is_some_and(|extension| extension == "rs") {
            files.push(SourceFile::new(&name, &read_text(&name)));
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    files
}

/// Whether `path` is `ancestor`, or something inside it.
fn is_within(path: &str, ancestor: &str) -> bool {
    path.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn row_of(module: &str) -> Option<usize> {
    DEPENDENCIES.iter().position(|(modules, _)| modules.contains(&module))
}

/// The modules and items that a top-level module may name with `crate::`.
fn allowed_for(module: &str) -> Vec<&str> {
    if BINARY.contains(&module) {
        return vec!["cli"];
    }
    let mut allowed = vec![module, "base"];
    let entries = row_of(module).map_or(&[][..], |row| DEPENDENCIES[row].1);
    for entry in entries {
        match entry.strip_prefix("..") {
            Some(limit) => {
                let rows_above = &DEPENDENCIES[..row_of(limit).unwrap()];
                allowed.extend(rows_above.iter().flat_map(|(modules, _)| modules.iter().copied()));
            }
            None => allowed.push(entry),
        }
    }
    allowed
}

/// A unit test may load a whole scene to get its input.
fn is_in_unit_test(path: &SourcePath) -> bool {
    path.module.iter().any(|name| name == "tests")
}

fn obeys_the_table(path: &SourcePath) -> bool {
    let Some(target) = path.target.strip_prefix("crate::") else { return true };
    let user = path.module[0].as_str();
    // The library's root exports items from every layer.
    user == "lib"
        || is_in_unit_test(path)
        || allowed_for(user).iter().any(|allowed| is_within(target, allowed))
}

fn obeys_the_disk_rule(path: &SourcePath) -> bool {
    let segments: Vec<_> = path.target.split("::").collect();
    let uses_disk = match segments[..] {
        ["std", ..] => segments.contains(&"fs"),
        ["fs", ..] | ["File", "open" | "create" | "create_new" | "options"] => true,
        _ => false,
    };
    let user = path.module.join("::");
    !uses_disk || is_in_unit_test(path) || DISK_USERS.iter().any(|allowed| is_within(&user, allowed))
}

#[track_caller]
fn assert_no_violations(is_allowed: fn(&SourcePath) -> bool) {
    let violations: Vec<_> =
        source_files("src").iter().flat_map(|file| file.violations(is_allowed)).collect();
    assert!(violations.is_empty(), "\n{}\n", violations.join("\n"));
}

#[test]
fn each_module_uses_only_what_its_row_lists() {
    assert_no_violations(obeys_the_table);
}

#[test]
fn only_a_few_modules_use_the_file_system() {
    assert_no_violations(obeys_the_disk_rule);
}

#[test]
fn every_module_has_a_row() {
    let mut modules: BTreeSet<_> =
        source_files("src").into_iter().map(|file| file.module[0].clone()).collect();
    assert!(modules.remove("lib") && modules.len() > 20, "{modules:?}");
    modules.retain(|module| row_of(module).is_none() && !BINARY.contains(&module.as_str()));
    assert_eq!(modules, BTreeSet::new());
}

/// The binary could get round the compiler by building a file of the library again, or through a hidden export.
#[test]
fn the_binary_has_only_the_public_api() {
    for file in source_files("src") {
        let words: Vec<_> = tokens(&file.text).iter().map(|token| token.text).collect();
        let contains = |wanted: &[&str]| words.windows(wanted.len()).any(|run| run == wanted);
        assert!(!contains(&["doc", "(", "hidden"]), "{} hides an item from the documentation", file.name);
        assert!(!contains(&["[", "path", "="]), "{} takes a module from another folder", file.name);
        assert!(!contains(&["include", "!"]), "{} includes another source file", file.name);
        if file.module == ["main"] {
            let declared: Vec<_> =
                words.windows(2).filter(|pair| pair[0] == "mod").map(|pair| pair[1]).collect();
            assert_eq!(declared, ["cli"]);
        }
        if file.module == ["lib"] {
            assert!(!contains(&["pub", "mod"]), "the library's modules are private");
            assert!(!contains(&["mod", "cli"]), "`cli` is not part of the library");
        }
    }
}

#[test]
fn the_table_refuses_what_it_does_not_list() {
    for (name, text, is_allowed) in [
        ("src/anim/ik.rs", "use crate::{anim::Clip, base::math};", true),
        ("src/anim/ik.rs", "use crate::{anim::Clip, scene::Scene};", false),
        ("src/anim/ik.rs", "use super::super::scene;", false),
        ("src/anim/ik.rs", "use crate::Scene;", false),
        ("src/anim/ik.rs", "use crate::animation::Clip;", false),
        ("src/anim/ik.rs", "mod tests { use crate::Scene; }", true),
        ("src/anim/ik.rs", "mod tests {} use crate::Scene;", false),
        ("src/base/math.rs", "use crate::json::Place;", false),
        ("src/scene/mod.rs", "use crate::json::Place;", true),
        ("src/scene/mod.rs", "use crate::json::Json;", false),
        ("src/compile/mod.rs", "use crate::{import, render, text};", true),
        ("src/compile/mod.rs", "use crate::output;", false),
        ("src/sheet/mod.rs", "use crate::{compile, film, output};", true),
        ("src/golden/mod.rs", "use crate::film;", false),
        ("src/preview/app.rs", "use crate::{edit, report, sheet};", true),
        ("src/preview/app.rs", "use crate::cli;", false),
        ("src/cli/check.rs", "use crate::cli::console; use rigreel::Scene;", true),
        ("src/cli/check.rs", "use crate::base::limits;", false),
    ] {
        assert_eq!(
            SourceFile::new(name, text).violations(obeys_the_table).is_empty(),
            is_allowed,
            "{name}: {text}"
        );
    }
}

#[test]
fn the_disk_rule_refuses_each_way_to_open_a_file() {
    for (name, text, is_allowed) in [
        ("src/golden/mod.rs", "use std::{fs, io};", false),
        ("src/golden/mod.rs", "fn f() { std::fs::remove_file(path); }", false),
        ("src/golden/mod.rs", "fn f() { File::open(path); }", false),
        ("src/golden/mod.rs", "use std::os::unix::fs::symlink;", false),
        ("src/golden/mod.rs", "fn f() { Place::File(path); }", true),
        ("src/golden/mod.rs", "mod tests { use std::fs; }", true),
        ("src/golden/mod.rs", "mod tests { } use std::fs;", false),
        ("src/golden/tests.rs", "use std::fs;", true),
        ("src/files/store.rs", "use std::fs::File;", true),
    ] {
        let violations = SourceFile::new(name, text).violations(obeys_the_disk_rule);
        assert_eq!(violations.is_empty(), is_allowed, "{name}: {text}");
    }
}

/// The paths in a sample of the module `render::cpu`.
fn targets(sample: &str) -> Vec<String> {
    paths_in(sample, &["render".to_owned(), "cpu".to_owned()]).into_iter().map(|path| path.target).collect()
}

#[test]
fn the_reader_expands_groups() {
    assert_eq!(
        targets("use crate::{a, b::{self, C as D, e::*},\n f::G,}; use {crate::h, std::io};"),
        ["crate::a", "crate::b", "crate::b::C", "crate::b::e::*", "crate::f::G", "crate::h", "std::io"]
    );
}

#[test]
fn the_reader_finds_paths_in_bodies_and_macros() {
    assert_eq!(
        targets("pub(crate) fn f(a: &crate::a::A) { crate::b::g::<crate::c::C>(); $crate::d::h!(); }"),
        ["crate::a::A", "crate::b::g", "crate::c::C", "crate::d::h"]
    );
}

#[test]
fn the_reader_resolves_super_from_the_enclosing_module() {
    assert_eq!(
        targets("use self::a; use super::b; use super::super::c; use super::{d, super::e};"),
        ["crate::render::cpu::a", "crate::render::b", "crate::c", "crate::render::d", "crate::e"]
    );
    assert_eq!(
        targets("mod x; mod tests { fn f() {} use super::super::a; } use super::super::b;"),
        ["crate::render::a", "crate::b"]
    );
}

#[test]
fn the_reader_passes_over_comments_and_literals_and_counts_lines() {
    let sample = r##"// crate::a
        /* crate::b /* nested */ crate::c */
        fn f<'a>(x: &'a str) { ("crate::d \" crate::e", r#"" crate::f \"#, br"\", '"', '\'', b'{', 'é', "\\"); }
        use crate::found;"##;
    let paths = paths_in(sample, &["render".to_owned()]);
    assert_eq!(
        Vec::from_iter(paths.iter().map(|path| (path.line, path.target.as_str()))),
        [(4, "crate::found")]
    );
}
